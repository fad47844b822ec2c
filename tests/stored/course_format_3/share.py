"""# a share

One in four birds migrates. Set `share` to that share.
"""

from gdkit.authoring import mistake

share = 1 / 4


@mistake
def per_cent():
    """A share from 0 to 1 is due."""
    return 25.0
