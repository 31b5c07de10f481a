"""Errors, files and wording that every layer needs."""
