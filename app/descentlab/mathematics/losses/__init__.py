"""What is minimised, in any number of variables, and the plane that it is seen on."""
