"""What holds on a loss: proved, refuted or estimated."""
