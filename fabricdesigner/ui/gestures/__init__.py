"""Things done with the mouse. Each gesture ends in one edit, or in none."""
