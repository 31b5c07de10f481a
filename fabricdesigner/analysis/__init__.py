"""Everything that follows from a Design: lengths, parts, metrics, the bill and findings."""
