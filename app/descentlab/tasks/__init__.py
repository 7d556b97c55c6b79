"""Work that can pause, and the caches of its results."""
