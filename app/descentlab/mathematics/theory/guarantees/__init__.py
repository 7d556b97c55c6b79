"""What theorems promise of a run."""
