"""What any desktop program does: finding, panels, history, recent files, theme and units."""

from functools import partial

from PySide6.QtWidgets import QWidget

from fabricdesigner.ui import preferences, theme, units
from fabricdesigner.ui.command import Command
from fabricdesigner.ui.frame import Frame


def install(frame: Frame) -> None:
    document, space = frame.document, frame.workspace

    def find() -> None:
        from fabricdesigner.ui.search.box import SearchBox

        SearchBox(frame).open()

    def history() -> QWidget:
        from fabricdesigner.ui.panels.history import HistoryList

        return HistoryList(document)

    def toggle_feet() -> None:
        preferences.put("feet", units.name() == "m")
        document.selected.emit()
        document.solved.emit()

    def toggle_theme() -> None:
        preferences.put("theme", "light" if theme.current() is theme.DARK else "dark")
        theme.follow_preference()

    def system_theme() -> None:
        preferences.put("theme", "")
        theme.follow_preference()

    def table(title: str, nth: int) -> Command:
        show = partial(space.show_table, title)
        return Command(f"table_{title.lower()}", f"&{title} table", show, f"Ctrl+Shift+F{nth}")

    def dock(key: str) -> Command:
        panel = space.docks[key]
        panel.visibilityChanged.connect(
            lambda _: frame.actions[f"show_{key}"].setChecked(not panel.isHidden())
        )
        return Command(
            f"show_{key}",
            panel.windowTitle(),
            lambda: panel.setVisible(panel.isHidden()),
            checked=lambda: not panel.isHidden(),
        )

    show_history = frame.add_panel("history", "History", history)
    frame.add(
        "Edit", Command("history", "&History", lambda: show_history().setFocus(), "Ctrl+Shift+H")
    )
    frame.add("Edit", Command("find", "&Find…", find, "Ctrl+F Ctrl+K /", "find", anywhere=True))
    frame.actions.add_tool("find", last=True)
    frame.add(
        "View/&Panels",
        *map(dock, space.docks),
        None,
        *(table(title, nth) for nth, title in enumerate(space.tabs, 1)),
        None,
        Command("next_panel", "Go to the &next panel", space.focus_next, "F6"),
        Command("reset_layout", "&Reset the layout", space.reset_layout),
    )
    frame.add(
        "View",
        Command("feet", "Lengths in f&eet", toggle_feet, checked=lambda: units.name() == "ft"),
        Command(
            "dark",
            "&Dark theme",
            toggle_theme,
            checked=lambda: theme.current() is theme.DARK,
            anywhere=True,
        ),
        Command(
            "system_theme",
            "Follow the s&ystem's theme",
            system_theme,
            checked=lambda: not preferences.get("theme", ""),
            anywhere=True,
        ),
    )
    recent = frame.actions.submenu("File/Open &recent", before="save")
    recent.aboutToShow.connect(lambda: frame.files.list_recent(recent))
