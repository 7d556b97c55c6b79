"""Taking an experiment away, and bringing one back."""
