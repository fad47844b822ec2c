"""# to India"""

import datetime

import pandas as pd
from hypothesis import strategies as st


def shifted(hours):
    """hours are Unix times in hours. Return a Series of Timestamps in the zone UTC+05:30."""
    return pd.Series(pd.to_datetime(hours, unit="h", utc=True)).dt.tz_convert(
        datetime.timezone(datetime.timedelta(hours=5.5))
    )


inputs = st.fixed_dictionaries(dict(hours=st.lists(st.integers(440000, 450000), min_size=2, max_size=4)))
