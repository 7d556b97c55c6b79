"""Where a run ended, from tests on the loss and the path."""
