"""Labels for cables, racks and devices, on sheets or rolls."""
