r"""# penguins

```python
penguins = pd.read_csv("penguins.csv")
```
"""

import pandas as pd
from hypothesis import strategies as st

penguins = pd.read_csv("penguins.csv")


def mean_mass(species):
    """Return the mean mass of that species in penguins."""
    return float(penguins[penguins.species == species].mass.mean())


inputs = st.fixed_dictionaries(dict(species=st.sampled_from(["Adelie", "Gentoo", "Chinstrap"])))
