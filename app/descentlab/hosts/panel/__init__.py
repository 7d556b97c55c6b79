"""The page as a Panel app, served or in a notebook."""
