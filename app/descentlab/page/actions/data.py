"""Bringing in a table."""
