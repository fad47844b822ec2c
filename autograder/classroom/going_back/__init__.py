"""Holds what goes back: the tables, the class report, the imports for Canvas and Moodle, and the feedback."""
