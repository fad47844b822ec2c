"""Turns one upload into one report. Start at `scoring.grade`."""
