"""# local hour"""

import pandas as pd
from hypothesis import strategies as st


def local_hour(stamps):
    """stamps is a list of Unix times in hours. Return the hour in New York for each, as a list."""
    return pd.to_datetime(stamps, unit="h", utc=True).tz_convert("America/New_York").hour.tolist()


inputs = st.fixed_dictionaries(dict(stamps=st.lists(st.integers(440000, 450000), min_size=2, max_size=4)))
