"""The Blueprint and the Design, and the edits that lead from one Design to the next."""
