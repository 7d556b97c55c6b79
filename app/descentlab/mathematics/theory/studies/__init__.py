"""The measurements behind the views."""
