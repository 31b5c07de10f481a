"""Racks, faceplates, the floor and the topology as plain shapes in millimetres."""
