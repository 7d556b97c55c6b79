"""The update rules, and everything that decides the steps they take."""
