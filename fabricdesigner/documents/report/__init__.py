"""The design report: the case for a fabric, for whoever holds the budget."""
