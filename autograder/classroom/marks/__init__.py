"""Holds the marks that people give: reading their sheets, putting them on the reports, and the page to mark on."""
