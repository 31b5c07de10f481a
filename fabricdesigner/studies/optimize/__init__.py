"""Moving switches and network racks so that cabling costs less."""
