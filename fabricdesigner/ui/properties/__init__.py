"""What can be changed about an object. The inspector and the tables both show these."""
