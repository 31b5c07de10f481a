"""The plain rows that installers work from, built on demand from a Design and its Analysis."""

from fabricdesigner.analysis.schedule.lists import link_rows, module_rows
from fabricdesigner.analysis.schedule.pulling import BUNDLE_CABLES, pull_list
from fabricdesigner.analysis.schedule.rows import Leg, LinkRow, ModuleRow, Place

__all__ = [
    "BUNDLE_CABLES",
    "Leg",
    "LinkRow",
    "ModuleRow",
    "Place",
    "link_rows",
    "module_rows",
    "pull_list",
]
