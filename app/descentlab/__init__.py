"""Descent Lab: gradient descent on a loss surface."""
