"""What one visitor sees, and what their actions change. A host hands it a way to send and a way to run heavy work."""
