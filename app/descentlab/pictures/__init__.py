"""Arrays in, figures and files out."""
