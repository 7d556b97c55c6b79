"""An experiment: its settings, its data, its links and files, and the verdicts on its runs."""
