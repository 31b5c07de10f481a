"""What surrounds the views: palette, inspector, metrics, findings, cables and bill."""
