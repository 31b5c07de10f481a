"""The Findings panel. Choosing a finding selects what it names and brings that into view."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon

from fabricdesigner.analysis.result import Finding
from fabricdesigner.ui import theme
from fabricdesigner.ui.document import Document
from fabricdesigner.ui.icons import icon
from fabricdesigner.ui.tables import Column, Table
from fabricdesigner.ui.widgets import Panel, column, label, restyle, sentence

_THREE_LINES_PX = 50


def _sign(finding: Finding) -> QIcon:
    colours = theme.current()
    by_severity = {"error": colours.error, "warning": colours.warning, "info": colours.accent}
    return icon(finding.severity, by_severity[finding.severity])


def _whole(finding: Finding) -> str:
    return f"{sentence(finding.message)}\n{sentence(finding.remedy)}"


class Findings(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.table = Table[Finding](
            "Findings",
            [
                Column("Severity", 92, lambda one: one.severity, icon=_sign),
                Column("Finding", 0, lambda one: sentence(one.message), tip=_whole),
                Column("Remedy", 0, lambda one: sentence(one.remedy), tip=_whole),
            ],
        )
        self.table.setWordWrap(True)
        self.table.verticalHeader().setDefaultSectionSize(_THREE_LINES_PX)
        self.note = label(wrap=True)
        self.note.setMargin(8)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.table, self.note, gap=0))
        self.table.selectionModel().selectionChanged.connect(self._choose)
        self.table.clicked.connect(self._choose)
        document.solved.connect(self._show)

    def _show(self) -> None:
        figures = self._document.figures
        findings = figures.analysis.findings if figures else []
        if findings != self.table.rows.rows:
            self.table.clearSelection()
            self.table.rows.show(findings)
        self.table.setVisible(bool(findings))
        if not self.table.chosen():
            clean = (
                "Every check passes."
                if figures and figures.design.devices
                else "Findings appear here as you build."
            )
            self._tell("" if findings or not figures else clean, "muted")

    def _tell(self, text: str, style: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))
        restyle(self.note, style)

    def _choose(self) -> None:
        chosen = self.table.chosen()
        self._tell(_whole(chosen[0]) if len(chosen) == 1 else "", "")
        if chosen:
            self._document.select((ref for one in chosen for ref in one.refs), seek=True)
