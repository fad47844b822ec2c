"""From one upload to one report."""
