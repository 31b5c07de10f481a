"""Issuing revisions, seeing what changed since, and following the crew's progress."""
