"""Forms that end in one edit, or in a new design."""
