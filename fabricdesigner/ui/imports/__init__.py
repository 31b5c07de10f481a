"""Importing other tools' files, and checking the fabric as built."""
