"""The export dialog, with its preview, and printing."""
