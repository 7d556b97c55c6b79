"""Moving through lessons."""
