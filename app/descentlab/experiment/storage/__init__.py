"""Experiments as links and files, and back."""
