"""One box that finds any rack, device, port, cable or command."""
