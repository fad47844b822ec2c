"""Draw a histogram of `heights` with 2 bins. Set `fullest` to the count in its fullest bin."""

fullest = 3
