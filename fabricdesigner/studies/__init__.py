"""Studies run the layers below on several designs: optimize, compare, fail, diff, verify."""
