"""Taking the steps: one run with its path, or a batch of thousands."""
