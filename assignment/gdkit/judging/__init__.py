"""What a check is, how a result is compared with the right one, and the verdicts that follow."""
