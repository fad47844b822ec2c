"""Which is robust to outliers? Set `choice` to 1 (mean), 2 (median) or 3 (range)."""

choice = 2
