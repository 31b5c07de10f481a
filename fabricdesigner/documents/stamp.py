"""What every document of a set says about itself."""

import datetime
from typing import NamedTuple

from fabricdesigner.analysis.result import Analysis
from fabricdesigner.basics.version import VERSION
from fabricdesigner.basics.words import counted
from fabricdesigner.model.design import Design

MAKER = f"Fabric Designer {VERSION}"


class Stamp(NamedTuple):
    title: str
    revision: str
    date: str
    draft: str  # the warning to print; empty for a design without errors


def stamp_for(design: Design, analysis: Analysis) -> Stamp:
    errors = len(analysis.errors)
    draft = f"DRAFT: {counted(errors, 'error')}, not for installation" if errors else ""
    return Stamp(design.name, "not issued", datetime.date.today().isoformat(), draft)
