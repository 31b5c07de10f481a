"""Compare, estimates, what-if and the failure sweep, in the window."""
