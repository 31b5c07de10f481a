"""The Wire dialog's controls: each network's switch and preset, the topology and the ratio."""

from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from fabricdesigner.generator.wiring.shapes import Preset, WireWishes
from fabricdesigner.model.blueprint import NETWORK_NAMES, Topology
from fabricdesigner.ui.forms.model_choices import switch_choices
from fabricdesigner.ui.state.document import Document
from fabricdesigner.ui.widgets.basic import Choice, label, tooltip

_AS_PLACED = {"placed": "Use the placed switches"}
_FRONT_END = _AS_PLACED | {
    "pair": "A redundant pair",
    "single": "One switch",
    "spines": "Leaves and spines",
}
_PRESETS = {
    "compute": _AS_PLACED
    | {
        "rails": "One leaf for each rail",
        "fewest": "The fewest switches",
        "pair": "Two leaves, no spines",
        "single": "One switch",
    },
    "storage": _FRONT_END,
    "inband": _FRONT_END,
}
_TOPOLOGIES = {
    "rail-optimized": "Rail-optimized",
    "rail-only": "Rail-only",
    "top-of-rack": "Top of rack",
}
_RATIOS = {"1": "1:1, non-blocking", "2": "2:1", "3": "3:1", "4": "4:1", "7": "7:1"}
_WIRED = "This network has been wired. Change its shape in the blueprint."


class NetworkControls(QWidget):
    changed = Signal()

    def __init__(self, document: Document, guessed: dict[str, str]) -> None:
        super().__init__()
        blueprint = document.design.blueprint
        self._planned = blueprint.network.planned() if blueprint else {}
        self.switches: dict[str, Choice] = {}
        self.presets = {name: Choice(presets, 19) for name, presets in _PRESETS.items()}
        self.topology, self.ratio = Choice(_TOPOLOGIES), Choice(_RATIOS)
        self.ratio.choose(_built_ratio(document))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        for at, title in enumerate(("Switch model", "Preset", "Topology", "Oversubscription"), 1):
            grid.addWidget(label(title, "muted"), 0, at)
        models = {"": "not wired"} | switch_choices(document.offered)
        for line, (network, name) in enumerate(NETWORK_NAMES.items(), 1):
            self.switches[network] = Choice(models)
            self.switches[network].choose(guessed.get(network, ""))
            grid.addWidget(label(name.capitalize()), line, 0)
            choices = {"switch": self.switches[network], "preset": self.presets.get(network)}
            if network == "compute":
                choices |= {"topology": self.topology, "oversubscription": self.ratio}
            for at, (what, choice) in enumerate(choices.items(), 1):
                if choice is not None:
                    choice.setAccessibleName(f"{name} {what}")
                    choice.currentIndexChanged.connect(self._change)
                    grid.addWidget(choice, line, at)
        self._enable()

    def chosen_switches(self) -> dict[str, str]:
        return {name: key for name, one in self.switches.items() if (key := one.currentData())}

    def wishes(self) -> WireWishes:
        return WireWishes(
            {
                name: cast(Preset, one.currentData() or "placed")
                for name, one in self.presets.items()
            },
            cast(Topology, self.topology.currentData() or "rail-optimized"),
            float(self.ratio.currentData() or 1),
        )

    def _change(self) -> None:
        self._enable()
        self.changed.emit()

    def _enable(self) -> None:
        """Offer a shape only for a network that is wanted, and that has none yet."""
        chosen = self.chosen_switches()
        for name, preset in self.presets.items():
            is_wired = name in self._planned and self._planned[name].switch == chosen.get(name)
            for choice in (preset, self.topology, self.ratio) if name == "compute" else (preset,):
                choice.setEnabled(name in chosen and not is_wired)
                choice.setToolTip(tooltip(_WIRED * is_wired))
                choice.setPlaceholderText("As it is wired")
                choice.blockSignals(True)
                choice.setCurrentIndex(-1 if is_wired else max(choice.currentIndex(), 0))
                choice.blockSignals(False)


def _built_ratio(document: Document) -> str:
    """Return the ratio of a cluster that is all but cabled, as an imported one is; or else 1.

    Wire then adds the few links that it lacks, and no more uplinks.
    """
    if document.figures is None or document.stale:
        return "1"
    design, analysis = document.figures
    compute = analysis.networks.get("compute")
    nics = sum(len(design.device_type(key).nics) for key in design.devices)
    if not compute or compute.links["host_leaf"] < 0.9 * nics:
        return "1"
    built = compute.oversubscription.get("leaf") or 1
    return next((one for one in _RATIOS if abs(built / float(one) - 1) < 0.1), "1")
