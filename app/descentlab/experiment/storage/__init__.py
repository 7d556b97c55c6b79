"""Experiments as links and files, and back."""

FORMAT = 2  # of links, exported JSON, lesson files and surface files alike
