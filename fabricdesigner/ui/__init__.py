"""The window. No other package imports PySide6."""
