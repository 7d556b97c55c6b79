"""Heavy work on a server: done once for all who ask, and spread over worker processes when there is much."""
