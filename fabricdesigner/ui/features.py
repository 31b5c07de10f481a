"""The features that add themselves to the window, in the order of their menu entries.

To add one, write a module with a function `install(frame)`, and list that function below:

    def install(frame: Frame) -> None:
        def count() -> None:
            from fabricdesigner.studies.census import census  # here, so that starting stays quick

            job = frame.jobs.run("Counting", census, frame.document.design)
            job.done.connect(lambda result: show_panel().present(result))

        show_panel = frame.add_panel("census", "Census", make_census_panel, "right")
        frame.add("Study", Command("census", "&Count…", count, "Ctrl+Shift+C", context=True))

`frame.Frame` and `command.Command` list what can be added, and `running.Jobs.run` says what a
job may be. Every command shows in the search box. Change the design with `document.edit`, which
makes one undo step. Show and read lengths with `units`, and keep a choice for the next start
with `preferences`.
"""

from collections.abc import Callable

from fabricdesigner.ui import desktop, ordering, selection_commands
from fabricdesigner.ui.editing.feature import install as editing
from fabricdesigner.ui.frame import Frame
from fabricdesigner.ui.handover.feature import install as handover
from fabricdesigner.ui.imports.install import install as imports
from fabricdesigner.ui.revisions.feature import install as revisions
from fabricdesigner.ui.studies.install import install as studies

FEATURES: list[Callable[[Frame], None]] = [
    # One to a line.
    editing,
    handover,
    imports,
    studies,
    revisions,
    selection_commands.install,
    ordering.install,
    desktop.install,
]
