"""The page: what each visitor sees, and what their actions change."""
