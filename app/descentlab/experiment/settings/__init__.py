"""Every setting, declared once, with how its values are read and checked."""
