"""The first thing a user sees: four ways to begin, and the templates."""

import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QScrollArea, QWidget

from fabricdesigner.basics import bundled
from fabricdesigner.basics.bundled import template_paths
from fabricdesigner.ui.shell.recent import recent_files
from fabricdesigner.ui.shell.template_picture import TemplatePicture, template_counts
from fabricdesigner.ui.widgets import theme
from fabricdesigner.ui.widgets.basic import button, column, label, row, tooltip
from fabricdesigner.ui.widgets.icons import icon

_COLUMNS = 3
_MOST_RECENT = 5
_CARD_WIDTH = 320
_GAP = 12
_WAYS = (  # the command, its icon, its title and what it is for
    ("new", "blueprint", "New design", "Give a few numbers, get a cabled cluster."),
    ("empty", "floor", "Empty floor", "Drag in racks, nodes and switches yourself."),
    ("open", "open", "Open", "A saved design, or a blueprint in TOML."),
    ("import", "import", "Import", "An existing cluster's cable sheets or fabric dump."),
)
_WAY_WIDTH = (_COLUMNS * (_CARD_WIDTH + _GAP)) // len(_WAYS) - _GAP  # as wide as the templates


class Card(QPushButton):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        small: str = "",
        sign: QIcon | None = None,
        picture: QWidget | None = None,
        width: int = _CARD_WIDTH,
    ) -> None:
        super().__init__(parent)
        self.setObjectName("card")
        self.setAccessibleName(title)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        words = column(label(title, "heading", wrap=True), label(text, wrap=True), None, gap=4)
        if small:
            words.addWidget(label(small, "small", wrap=True))
        if picture:
            words.insertWidget(0, picture)
            words.insertSpacing(1, 4)
        self._inside = row(words, margin=12, gap=12)
        if sign:
            self._inside.insertWidget(0, _picture(sign, 36))
        self.setLayout(self._inside)
        self.setFixedWidth(width)
        policy = self.sizePolicy()
        policy.setVerticalPolicy(policy.Policy.Minimum)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return QSize(self.minimumWidth(), self._inside.totalHeightForWidth(self.minimumWidth()))


class StartPage(QScrollArea):
    chosen = Signal(object)  # the path of a template or a recent file
    command_requested = Signal(str)  # a command's key

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, widgetResizable=True)
        # Made from the outside in, since Qt styles a widget anew whenever an ancestor is moved.
        page = QWidget()
        self.setWidget(page)
        self.cards: dict[str, Card] = {}
        ways, templates = row(gap=_GAP), QGridLayout()
        for key, sign, title, text in _WAYS:
            drawn = icon(sign, theme.current().accent)
            card = Card(page, title, text, sign=drawn, width=_WAY_WIDTH)
            ways.addWidget(self._add(key, card, partial(self.command_requested.emit, key)))
        templates.setSpacing(_GAP)
        for nth, (name, path) in enumerate(template_paths().items()):
            # Not read as a Blueprint, which would load the model before the page shows.
            plan = tomllib.loads(path.read_text(encoding="utf-8"))
            counts = template_counts().get(name)
            picture = TemplatePicture(counts) if counts else None
            texts = plan["name"], plan["description"], plan.get("source", "")
            card = Card(page, *texts, picture=picture)
            templates.addWidget(
                self._add(name, card, partial(self._choose, path)), *divmod(nth, _COLUMNS)
            )
        self._recent = row(gap=8)
        self.list_recent()
        logo = _picture(QIcon(str(bundled.resource("icons", "app.svg"))), 52)
        about = "Plan a GPU cluster's network, and hand installers its elevations and pull list."
        words = column(label("Fabric Designer", "title"), label(about, "muted"), gap=2)
        listing = column(label("Templates", "heading"), templates, gap=10)
        middle = column(
            None, row(logo, words, None, gap=14), ways, self._recent, listing, None, gap=24
        )
        page.setLayout(row(None, middle, None, margin=24))

    def list_recent(self) -> None:
        while item := self._recent.takeAt(0):
            if old := item.widget():
                old.deleteLater()
        if paths := recent_files()[:_MOST_RECENT]:
            self._recent.addWidget(label("Recent", "heading"))
            for path in paths:
                name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 150)
                made = button(name.replace("&", "&&"), partial(self._choose, path))
                made.setToolTip(tooltip(str(path)))
                self._recent.addWidget(made)
            self._recent.addStretch(1)

    def title_of(self, path: Path) -> str:
        """Return the title on a template's card, or else the file's name."""
        is_template = template_paths().get(path.stem) == path
        return self.cards[path.stem].accessibleName() if is_template else path.name

    def _add(self, name: str, card: Card, chosen: Callable[[], None]) -> Card:
        card.clicked.connect(lambda: chosen())
        self.cards[name] = card
        return card

    def _choose(self, path: Path) -> None:
        self.chosen.emit(path)


def _picture(sign: QIcon, size: int) -> QLabel:
    picture = QLabel()
    picture.setPixmap(sign.pixmap(size))
    picture.setFixedSize(size, size)
    return picture
