"""Three views of one design: Floor, Racks and Topology."""
