"""The lab as a static site: building the folder and, in `in_browser`, the Python that runs in a visitor's browser."""
