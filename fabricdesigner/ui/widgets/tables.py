"""Tables that work out only the visible cells, so that they stay quick with many rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from fabricdesigner.basics.words import natural
from fabricdesigner.model.design import Design
from fabricdesigner.ui.text import units
from fabricdesigner.ui.widgets.basic import tooltip, waiting
from fabricdesigner.ui.widgets.tables_clipboard import copy_rows

Row = TypeVar("Row")
_CELL_MARGINS_PX = 13  # with one to spare, as a text's measured width may be rounded down
_ONE_LINE_PX = 23
_GROUP_TITLE_PX = 114
TWO_LINES_PX = 36  # the height of a row that holds two lines of text

CellIndex = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_KEYS = Qt.KeyboardModifier
_OWN_KEYS = [getattr(QKeySequence.StandardKey, name) for name in ("Copy", "Paste", "SelectAll")]
_ROLE = Qt.ItemDataRole


@dataclass(frozen=True, eq=False)
class TableColumn(Generic[Row]):
    """One column: its title, and the functions that read and edit its cell of a row."""

    title: str  # {unit} stands for m or ft
    width: int  # 0 takes what is left
    text: Callable[[Row], str]
    amount: Callable[[Row], float] | None = None  # set for numbers, which align right
    write: Callable[[Row, str], object] | None = None  # takes what is typed into a cell
    tip: Callable[[Row], str] | None = None
    icon: Callable[[Row], QIcon] | None = None
    is_name: bool = False  # the column widens, so that no name in it is cut
    # For an EditTable: returns the design with these (row, text) cells set.
    change: Callable[[Design, Sequence[tuple[Row, str]]], Design] | None = None

    @property
    def heading(self) -> str:
        return self.title.replace("{unit}", units.name())

    @property
    def editable(self) -> bool:
        return bool(self.write or self.change)

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self.amount else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class RowModel(QAbstractTableModel, Generic[Row]):
    typed = Signal(int, int, str)  # row, column, text
    sorted = Signal()

    def __init__(self, columns: Sequence[TableColumn[Row]]) -> None:
        super().__init__()
        self.columns = columns
        self.rows: list[Row] = []
        self.group_of: Callable[[Row], str] | None = None  # gives the title of a row's group
        self.top_row = 0  # the first in sight, which repeats the title of its group
        self._order: tuple[TableColumn[Row], bool] | None = None

    def show(self, rows: Sequence[Row]) -> None:
        """Replace the rows. If their number is the same, the scroll position and editor stay."""
        ordered = self._sorted(rows)
        if len(ordered) == len(self.rows):
            self.rows = ordered
            self.layoutChanged.emit()
        else:
            self.beginResetModel()
            self.rows = ordered
            self.endResetModel()

    def _sorted(self, rows: Sequence[Row]) -> list[Row]:
        if self._order is None:
            return list(rows)
        column, reverse = self._order
        if column.amount:
            return sorted(rows, key=column.amount, reverse=reverse)
        texts = [column.text(row) for row in rows]
        # Many rows share a text, so the slow natural order is worked out once for each text.
        ranks = {text: rank for rank, text in enumerate(sorted(set(texts), key=natural))}
        order = sorted(range(len(rows)), key=lambda at: ranks[texts[at]], reverse=reverse)
        return [rows[at] for at in order]

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        descending = order == Qt.SortOrder.DescendingOrder
        self._order = (self.columns[column], descending) if column >= 0 else None
        self.beginResetModel()
        self.rows = self._sorted(self.rows)
        self.endResetModel()
        self.sorted.emit()

    def rowCount(self, parent: CellIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: CellIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return self._group_title(section) if role == _ROLE.DisplayRole else None
        if role == _ROLE.TextAlignmentRole:
            return self.columns[section].alignment
        return self.columns[section].heading if role == _ROLE.DisplayRole else None

    def _group_title(self, at: int) -> str:
        if not self.group_of or at >= len(self.rows):
            return ""
        title = self.group_of(self.rows[at])
        return title if at in (0, self.top_row) or title != self.group_of(self.rows[at - 1]) else ""

    def data(self, index: CellIndex, role: int = 0) -> Any:
        read = _READERS.get(role)
        return read(self.columns[index.column()], self.rows[index.row()]) if read else None

    def flags(self, index: CellIndex) -> Qt.ItemFlag:
        return _EDITABLE if self.columns[index.column()].editable else _FIXED

    def setData(self, index: CellIndex, value: Any, role: int = 2) -> bool:
        column, row = self.columns[index.column()], self.rows[index.row()]
        if column.write and value != column.text(row):
            column.write(row, value)
        elif column.change and value != column.text(row):
            self.typed.emit(index.row(), index.column(), value)
        return True


_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
_READERS: dict[int, Callable[[TableColumn[Any], Any], object]] = {
    _ROLE.DisplayRole.value: lambda column, row: column.text(row),
    _ROLE.EditRole.value: lambda column, row: column.text(row),
    _ROLE.ToolTipRole.value: lambda column, row: tooltip((column.tip or column.text)(row)),
    _ROLE.TextAlignmentRole.value: lambda column, row: column.alignment,
    _ROLE.DecorationRole.value: lambda column, row: column.icon and column.icon(row),
}


class RowTable(QTableView, Generic[Row]):
    """A sortable table with a row for each object.

    `empty` is the text to show while there are no rows. With `wrap_px`, text wraps in rows of that
    height.
    """

    def __init__(
        self, name: str, columns: Sequence[TableColumn[Row]], empty: str = "", wrap_px: int = 0
    ) -> None:
        super().__init__()
        self.rows = RowModel(columns)
        self.empty = empty
        self._widest: dict[int, int] = {}  # the widest name yet shown, by column
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(bool(wrap_px))
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(wrap_px or _ONE_LINE_PX)
        header = self.horizontalHeader()
        # If it shared the table's selection, the header would be slow to paint many selected rows.
        header.setSelectionModel(QItemSelectionModel(self.rows, self))
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        for nth, column in enumerate(columns):
            if column.width:
                header.resizeSection(nth, column.width)
            else:
                header.setSectionResizeMode(nth, QHeaderView.ResizeMode.Stretch)

    def group_by(self, title: Callable[[Row], str]) -> None:
        """Show a title at the left of the first row of each run of rows that share it."""
        self.rows.group_of, header = title, self.verticalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setFixedWidth(_GROUP_TITLE_PX)
        header.setHighlightSections(False)
        header.show()

        def scrolled(top_row: int) -> None:
            self.rows.top_row = top_row
            header.viewport().update()

        self.verticalScrollBar().valueChanged.connect(scrolled)

    def chosen(self) -> list[Row]:
        """Return the selected rows, from the top down."""
        selection = self.selectionModel().selection()
        runs = [selection.at(nth) for nth in range(selection.count())]
        places = sorted({at for run in runs for at in range(run.top(), run.bottom() + 1)})
        return [self.rows.rows[at] for at in places]

    def event(self, event: QEvent) -> bool:
        """Take the clipboard's keys, and typing over a cell, before the window's shortcuts do."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            cell, text = self.currentIndex(), event.text()
            modifiers = event.modifiers() & ~(_KEYS.ShiftModifier | _KEYS.KeypadModifier)
            typing = (text and text.isprintable() and not modifiers) or event.key() == Qt.Key.Key_F2
            editable = cell.isValid() and self.rows.columns[cell.column()].editable
            if (typing and editable) or any(map(event.matches, _OWN_KEYS)):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def shown_columns(self, start: int = 0) -> list[TableColumn[Row]]:
        """Return the columns that are not hidden, from the index `start` on."""
        numbered = enumerate(self.rows.columns[start:], start)
        return [column for at, column in numbered if not self.isColumnHidden(at)]

    def copy(self) -> None:
        """Copy the selected rows, with the headings if there are several."""
        columns = self.shown_columns()
        with waiting():
            lines = [[column.text(row) for column in columns] for row in self.chosen()]
            head = [[column.heading for column in columns]] * (len(lines) > 1)
            copy_rows(head + lines, [bool(column.amount) for column in columns])

    def _widen_for_names(self) -> None:
        """Widen the columns of names for the rows in sight. Measuring all rows would be slow."""
        first = max(self.rowAt(0), 0)
        rows = self.rows.rows[first : first + self.viewport().height() // _ONE_LINE_PX + 2]
        measure = self.fontMetrics().horizontalAdvance
        for nth, column in enumerate(self.rows.columns):
            if column.is_name and column.width and rows:
                wide = max(map(measure, set(map(column.text, rows)))) + _CELL_MARGINS_PX
                if wide > max(self._widest.get(nth, 0), self.columnWidth(nth)):
                    self._widest[nth] = wide
                    self.setColumnWidth(nth, wide)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._widen_for_names()
        super().paintEvent(event)
        if self.empty and not self.rows.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect(), flags, self.empty)
