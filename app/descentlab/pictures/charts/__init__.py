"""A chart as plain data, and every decision on how it is drawn."""
