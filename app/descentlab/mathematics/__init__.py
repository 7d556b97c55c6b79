"""Surfaces, formulas, methods, runs and theory. NumPy in, NumPy out."""
