"""What is lost when something fails."""
