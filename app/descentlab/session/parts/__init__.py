"""A session as the named parts that the browser shows."""
