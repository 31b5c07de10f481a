"""Edits: functions from one Design to the next.

Only the impossible is refused, with a FabricError fit to show. The merely wrong is a finding.
"""
