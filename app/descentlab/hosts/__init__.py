"""What puts a session before a user: a Panel server, a notebook, or the command line."""
