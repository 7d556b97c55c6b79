"""What puts a session before a user: a Panel server, a notebook, the static site or the command line."""
