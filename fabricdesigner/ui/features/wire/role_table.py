"""The Wire dialog's table of switches, in which the role proposed for each can be changed."""

from collections.abc import Callable, Mapping
from typing import Any, cast

from PySide6.QtCore import QAbstractItemModel, QObject, QTimer, Signal
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import natural
from fabricdesigner.generator.wiring.propose import Proposal
from fabricdesigner.generator.wiring.slots import Assignment
from fabricdesigner.model.blueprint import NETWORK_NAMES, pod_name
from fabricdesigner.model.design import Design
from fabricdesigner.model.objects.equipment import TIERS, Role
from fabricdesigner.ui.text import parsing
from fabricdesigner.ui.text.summaries import place, rails_text
from fabricdesigner.ui.widgets.basic import Choice
from fabricdesigner.ui.widgets.tables import CellIndex, RowTable, TableColumn

_TIERS = {tier: tier for tier in TIERS} | {"other": "left out"}
NETWORK_COLUMN, TIER_COLUMN, PLANE_COLUMN, RAILS_COLUMN, POD_COLUMN = range(3, 8)


class _ChoiceDelegate(QStyledItemDelegate):
    """Edits a table's cell with a drop-down list that opens at once."""

    def __init__(self, choices: Mapping[str, str], parent: QObject) -> None:
        super().__init__(parent)
        self._choices = choices

    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: CellIndex
    ) -> QWidget:
        choice = Choice(self._choices)
        choice.setParent(parent)
        choice.activated.connect(lambda _: self._picked(choice))
        QTimer.singleShot(0, choice, choice.showPopup)
        return choice

    def _picked(self, choice: Choice) -> None:
        self.commitData.emit(choice)
        self.closeEditor.emit(choice)

    def setEditorData(self, editor: QWidget, index: CellIndex) -> None:
        cast(Choice, editor).setCurrentIndex(cast(Choice, editor).findText(index.data()))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: CellIndex) -> None:
        if value := cast(Choice, editor).currentData():
            model.setData(index, value)


class RoleTable(RowTable[int]):
    """One row for each placed switch. `roles` holds what the table shows."""

    edited = Signal()
    refused = Signal(str)

    def __init__(self, design: Design) -> None:
        super().__init__("Switches", self._role_columns(design))
        self._design = design
        self.roles: dict[int, Assignment] = {}
        self.setEditTriggers(QTableView.EditTrigger.AnyKeyPressed)
        self.clicked.connect(self._open_editor)
        self.activated.connect(self._open_editor)
        self.setItemDelegateForColumn(NETWORK_COLUMN, _ChoiceDelegate(NETWORK_NAMES, self))
        self.setItemDelegateForColumn(TIER_COLUMN, _ChoiceDelegate(_TIERS, self))

    def show_proposal(self, proposal: Proposal | None) -> None:
        """List a proposal's switches, and offer its pods in their column."""
        self.rows.show([])
        self.roles = dict(proposal.roles) if proposal else {}
        pods = [pod_name(name) for name in (proposal.blueprint.pods if proposal else ())]
        self.setItemDelegateForColumn(POD_COLUMN, _ChoiceDelegate({n: n for n in pods}, self))
        self.setColumnHidden(POD_COLUMN, len(pods) < 2)
        self.rows.show(sorted(self.roles, key=lambda s: natural(self._design.devices[s].name)))

    def _role_columns(self, design: Design) -> list[TableColumn[int]]:
        def where(switch: int) -> str:
            mount = design.devices[switch].mount
            return place(design, mount, design.device_type(switch)) if mount else ""

        def if_wired(text: Callable[[Assignment], str]) -> Callable[[int], str]:
            return lambda switch: text(role) if (role := self.roles[switch]).role in TIERS else ""

        def field(name: str, read: Callable[[str], object]) -> Callable[[int, str], None]:
            return lambda switch, text: self._assign(switch, name, read, text)

        def rails(role: Assignment) -> str:
            return rails_text(role.rails) or "any" if role.role == "leaf" else ""

        def pod(role: Assignment) -> str:
            return role.pod or "nodes" * ((role.network, role.role) == ("compute", "leaf"))

        network = if_wired(lambda role: NETWORK_NAMES.get(role.network, role.network))
        plane = if_wired(lambda role: str(role.plane))
        return [
            TableColumn("Switch", 100, lambda switch: design.devices[switch].name),
            TableColumn("Place", 150, where),
            TableColumn("Model", 0, lambda switch: design.device_type(switch).name),
            TableColumn("Network", 116, network, write=field("network", str)),
            TableColumn("Tier", 90, lambda s: _TIERS[self.roles[s].role], write=field("role", str)),
            TableColumn("Plane", 56, plane, write=field("plane", parsing.plane)),
            TableColumn("Rails", 80, if_wired(rails), write=field("rails", parsing.rails)),
            TableColumn(
                "Pod", 80, if_wired(pod), write=field("pod", lambda text: text * (text != "nodes"))
            ),
        ]

    def _open_editor(self, index: CellIndex) -> None:
        if index.column() >= NETWORK_COLUMN and self.indexWidget(index) is None:
            self.edit(index)

    def _assign(self, switch: int, name: str, read: Callable[[str], object], text: str) -> None:
        """Change one field of a switch's role, and keep its other fields consistent."""
        try:
            role = self.roles[switch]._replace(**{name: cast(Any, read(text))})
        except FabricError as error:
            self.refused.emit(str(error))
            return
        tier: Role = "leaf" if role.role == "other" and name != "role" else role.role
        network = (role.network or "compute") if tier in TIERS else ""
        rails, pod = role.rails if tier == "leaf" else (), role.pod * (network == "compute")
        role = Assignment(network, tier, role.plane, rails, pod * (name != "role"))
        self.roles[switch] = role
        self.viewport().update()
        self.edited.emit()
