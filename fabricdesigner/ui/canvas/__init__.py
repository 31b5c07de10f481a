"""The pan-and-zoom surface that every view is built on."""
