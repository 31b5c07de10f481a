"""The Study menu's commands. The studies load on first use, so that starting stays quick."""

from functools import cache
from typing import TYPE_CHECKING

from fabricdesigner.ui.command import Command
from fabricdesigner.ui.frame import Frame

if TYPE_CHECKING:
    from fabricdesigner.ui.studies.desk import Desk


def install(frame: Frame) -> None:
    @cache
    def desk() -> "Desk":
        from fabricdesigner.ui.studies.desk import Desk

        return Desk(frame)

    def cabled() -> bool:
        return bool(frame.document.design.links)

    def chosen() -> bool:
        return cabled() and bool(frame.document.selection)

    frame.add(
        "Study",
        Command(
            "compare", "&Compare InfiniBand and Ethernet…", lambda: desk().compare(), enabled=cabled
        ),
        Command(
            "compare-saved",
            "Compare with saved &designs…",
            lambda: desk().compare_saved(),
            enabled=cabled,
        ),
        None,
        Command(
            "estimate",
            "&Estimate performance",
            lambda: desk().estimates().estimate(),
            enabled=cabled,
        ),
        Command(
            "what-if",
            "&What if this fails?",
            lambda: desk().what_if().fail_selection(),
            enabled=cabled,
            context=chosen,
        ),
        Command("sweep", "&Rank single failures", lambda: desk().sweep().rank(), enabled=cabled),
    )
    frame.add(
        "Export",
        Command(
            "design-report",
            "Design &report…",
            lambda: desk().session.write_report(frame.window),
            enabled=cabled,
        ),
    )
