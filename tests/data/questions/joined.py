"""Merge `pets` and `ages` on `owner`."""

import pandas as pd

from gdkit.authoring import any_order

judge = any_order
pets = pd.DataFrame({"owner": ["Zoe", "Abe"], "pet": ["cat", "dog"]})
ages = pd.DataFrame({"owner": ["Abe", "Zoe"], "age": [30, 20]})
joined = pets.merge(ages)
