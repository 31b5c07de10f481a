"""What can be bought: devices, racks, modules and cables."""
