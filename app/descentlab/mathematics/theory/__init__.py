"""What is proved about surfaces and runs, and what can only be estimated."""
