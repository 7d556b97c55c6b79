"""Runs as charts of plain data: the landscape, the tabs, and the files that are exported."""
