"""Set `wide` to a table of the numbers 0 to 29,999 in 3,000 rows."""

import numpy as np
import pandas as pd

wide = pd.DataFrame(np.arange(30000).reshape(3000, 10))
