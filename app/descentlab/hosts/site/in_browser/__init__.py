"""What runs under Pyodide."""
