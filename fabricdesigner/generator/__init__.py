"""From a Blueprint to a Design: size, place, wire and name."""
