"""# a first look

Among the birds whose wing is longer than 7.5 cm, what share migrates? Work it out from `birds`, as a number from 0
to 1.
"""

import pandas as pd

MINUTES = 5

birds = pd.read_csv("birds.csv")
migrant_share = birds.loc[birds["wing"] > 7.5, "migrates"].mean()
