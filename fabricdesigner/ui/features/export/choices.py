"""The export dialog's fields. Only those that matter to the chosen format are shown."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QGridLayout,
    QLabel,
    QSpinBox,
)

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import natural
from fabricdesigner.documents.column_sets import with_column_set
from fabricdesigner.documents.formats import all_formats
from fabricdesigner.documents.labels.stock import read_stock
from fabricdesigner.documents.options import (
    LABEL_KINDS,
    PAPERS,
    SECTIONS,
    SIGNATURES,
    TIA_606,
    VIEWS,
    ExportOptions,
    LabelOptions,
    Scope,
    TitleBlock,
)
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.schedule.label_text import FIELDS
from fabricdesigner.schedule.sheets.cabling import PULL_LIST
from fabricdesigner.ui.features.export.choice_lists import (
    column_set_titles,
    scopes_of,
    stock_facts,
    stock_titles,
)
from fabricdesigner.ui.features.export.choice_rows import ChoiceRows
from fabricdesigner.ui.features.export.template_dialogs import ColumnsDialog, StockDialog
from fabricdesigner.ui.state.document import Document
from fabricdesigner.ui.state.export_choices import has_remembered_choices, remembered_choices
from fabricdesigner.ui.text import units
from fabricdesigner.ui.widgets import prompts
from fabricdesigner.ui.widgets.basic import button, row, tooltip

SET = "set"
# These can be limited to a scope. The other formats are the order, and those for other tools.
_SCOPED = (SET, "xlsx", "pdf", "csv", "labels", "viewer", "svg", "png")


class Choices(ChoiceRows):
    def __init__(self, document: Document, printing: bool, scope: str) -> None:
        super().__init__()
        was = remembered_choices()
        self.formats = all_formats()
        titles = {SET: "Hand-over set"} | {key: kind.title for key, kind in self.formats.items()}
        self._scoped = (*_SCOPED, *(key for key, one in self.formats.items() if one.per_device))
        self.previewed = (*self._scoped, "order")
        self.what = self._combo({k: titles[k] for k in (("pdf", "labels") if printing else titles)})
        self._add("&What", self.what, *titles)
        self._scopes = scopes_of(document)
        self.place = self._combo({name: name for name in self._scopes}, scope)
        networks = {name: NETWORK_NAMES.get(name, name) for name in document.design.networks}
        self.network = self._combo({"": "All"} | networks)
        self._add("&Scope", self.place, *self._scoped)
        self._add("&Network", self.network, *self._scoped)
        self._drawings(was)
        self._lists(was)
        self._order(document)
        self._labels(was.labels, printing)
        self._netbox(document.design.name)
        self.what.currentIndexChanged.connect(self._follow_format)
        self._follow_format()

    def _follow_format(self) -> None:
        self._show_rows(self.what.currentData())

    def _drawings(self, was: ExportOptions) -> None:
        self.view = self._combo({view: view.capitalize() for view in VIEWS})
        self._add("&View", self.view, "svg", "png")
        self.paper = self._combo({paper: paper for paper in PAPERS}, was.paper)
        self._add("&Paper", self.paper, SET, "pdf", "xlsx")
        self.sections = {key: self._tick(title, True) for key, title in SECTIONS.items()}
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for nth, box in enumerate(self.sections.values()):
            grid.addWidget(box, *divmod(nth, (len(SECTIONS) + 1) // 2)[::-1])
        self._add("Sheets", grid, SET, "pdf")
        block = was.title_block
        self.block = {key: self._line(getattr(block, key), key) for key in block.__struct_fields__}
        for key, title in (("company", "Company"), ("project", "Project"), ("issuer", "Issued by")):
            self._add(title, self.block[key], SET, "pdf", "xlsx", "order")
        signed = {verb: self.block[f"{verb.lower()}_by"] for verb in SIGNATURES}
        for verb, line in signed.items():
            line.setPlaceholderText(verb)
            line.setAccessibleName(f"{verb} by")
            line.setToolTip(f"{verb} by: a name and date. An empty box is signed by hand.")
        self._add("Signed", row(*signed.values()), SET, "pdf")
        browse = button("Choose…", self._choose_logo)
        self._add("Logo", row(self.block["logo"], browse), SET, "pdf")

    def _lists(self, was: ExportOptions) -> None:
        self.bundle = QSpinBox(minimum=1, maximum=999, value=was.bundle_cables, suffix=" cables")
        self.bundle.valueChanged.connect(self.changed)
        self._add("&Bundles of", self.bundle, SET, "xlsx", "csv", "pdf", "labels", "viewer")
        self.columns = self._combo(column_set_titles(), was.columns)
        self.edit_columns = button("Edit…", self._edit_columns)
        self.edit_columns.setAccessibleName("Edit columns")
        self._add("Columns", row(self.columns, self.edit_columns), SET, "xlsx", "csv")
        self.unpriced = self._tick("&Installers' copy, without prices", not was.prices)
        self._add("", self.unpriced, SET, "xlsx", "pdf")

    def _order(self, document: Document) -> None:
        bill = document.figures.analysis.bill if document.figures else []
        names = sorted({line.supplier for line in bill if line.to_order}, key=natural)
        self.supplier = self._combo({"": "All"} | {name: name for name in names})
        self._add("S&upplier", self.supplier, "order")
        self.request = self._tick("&Request for quotation, without prices", False)
        self._add("", self.request, "order")

    def _labels(self, was: LabelOptions, printing: bool) -> None:
        self.stock = self._combo(stock_titles(), was.stock if has_remembered_choices() else "")
        self.edit_stock = button("Edit…", self._edit_stock)
        self.edit_stock.setAccessibleName("Edit stock")
        self._add("Label stock", row(self.stock, self.edit_stock), SET, "labels")
        self.stock_facts = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self._add("", self.stock_facts, SET, "labels")
        self.kinds = {kind: self._tick(kind.capitalize(), True) for kind in LABEL_KINDS}
        self._add("Labels for", row(*self.kinds.values(), None), "labels")
        self.pattern = self._line("" if was.pattern == TIA_606 else was.pattern, "Pattern")
        self.pattern.setPlaceholderText("TIA-606, or such as {device}:{port}")
        self.pattern.setToolTip(tooltip("Fields: " + " ".join(f"{{{one}}}" for one in FIELDS)))
        self._add("Cable end", self.pattern, "labels", "viewer")
        self.ports_alike = self._tick(
            "Ports as on the sheets: 1/1, not 1.1", was.ports_as_on_sheets
        )
        self._add("", self.ports_alike, SET, "labels", "xlsx", "csv", "pdf", "viewer")
        self.stock.currentIndexChanged.connect(self._describe_stock)
        self._describe_stock()
        self.offset = [
            QDoubleSpinBox(decimals=1, minimum=-20, maximum=20, singleStep=0.5, suffix=f" mm {way}")
            for way in ("right", "down")
        ]
        for box, value in zip(self.offset, was.offset_mm, strict=True):
            box.setValue(value)
            box.setAccessibleName("Offset in" + box.suffix())
            box.valueChanged.connect(self.changed)
        self._add("Print offset", row(*self.offset), "labels")
        self.skip = QSpinBox(maximum=999, suffix=" used labels")
        self.skip.valueChanged.connect(self.changed)
        self._add("Start after", self.skip, "labels")
        self.qr = self._tick("QR codes", was.qr)
        self.test_page = self._tick("Test page only", False)
        self._add("", row(self.qr, self.test_page, None), "labels")
        self.as_csv = self._tick("As CSV, for a roll printer", False)
        self._add("", self.as_csv, *([] if printing else ["labels"]))

    def _netbox(self, design_name: str) -> None:
        self.site = self._line("", "Site")
        self.site.setPlaceholderText(design_name)
        self._add("Site", self.site, "netbox")
        self.netbox_has = self._line("", "Already in NetBox")
        self.netbox_has.setPlaceholderText("Nothing")
        what = "A folder with an earlier set that NetBox has imported, or with its own exports"
        self.netbox_has.setToolTip(tooltip(what))
        browse = button("Choose…", self._choose_netbox_folder)
        browse.setAccessibleName("Choose what is already in NetBox")
        self._add("Already in NetBox", row(self.netbox_has, browse), "netbox")
        self.netbox_locations = self._tick("Halls and rows as locations", False)
        self._add("", self.netbox_locations, "netbox")

    @property
    def format(self) -> str | None:
        """Return the chosen format's key, or None for the hand-over set."""
        return None if self.what.currentData() == SET else str(self.what.currentData())

    @property
    def per_device(self) -> bool:
        """Whether the chosen format is a folder with a text file for each device."""
        return self.format is not None and self.formats[self.format].per_device

    def options(self) -> ExportOptions:
        what, network = self.what.currentData(), self.network.currentData()
        scope = replace(self._scopes[self.place.currentData()], networks=(network,) * bool(network))
        labels = LabelOptions(
            stock=self.stock.currentData(),
            pattern=self.pattern.text().strip() or TIA_606,
            qr=self.qr.isChecked(),
            ports_as_on_sheets=self.ports_alike.isChecked(),
            offset_mm=(self.offset[0].value(), self.offset[1].value()),
        )
        if what == "labels":
            kinds = tuple(kind for kind, box in self.kinds.items() if box.isChecked())
            only_test = self.test_page.isChecked()
            labels = replace(labels, kinds=kinds, skip=self.skip.value(), test_page=only_test)
        return ExportOptions(
            scope=scope if what in self._scoped else Scope(),
            paper=self.paper.currentData(),
            title_block=TitleBlock(**{key: one.text().strip() for key, one in self.block.items()}),
            prices=not (self.request if what == "order" else self.unpriced).isChecked(),
            supplier=self.supplier.currentData() if what == "order" else "",
            bundle_cables=self.bundle.value(),
            columns=self.columns.currentData(),
            sections=tuple(key for key, box in self.sections.items() if box.isChecked()),
            labels=labels,
            view=self.view.currentData(),
            feet=units.in_feet(),
            site=self.site.text().strip(),
            netbox_has=tuple(filter(None, [self.netbox_has.text().strip()])),
            netbox_locations=self.netbox_locations.isChecked(),
        )

    def _choose_logo(self) -> None:
        folder = Path(self.block["logo"].text()).parent
        if path := prompts.file_to_open(self, folder, "Pictures (*.png *.jpg *.jpeg)"):
            self.block["logo"].setText(str(path))

    def _choose_netbox_folder(self) -> None:
        start = Path(self.netbox_has.text())
        if folder := prompts.folder_to_write(self, "What NetBox holds already", start):
            self.netbox_has.setText(str(folder))

    def _edit_columns(self) -> None:
        chosen = every = PULL_LIST.headers
        with suppress(FabricError):  # the preview says what is wrong with the file
            chosen = with_column_set(PULL_LIST, self.options()).headers
        dialog = ColumnsDialog(self, self.columns.currentData(), chosen, every)
        dialog.accepted.connect(lambda: self._take(self.columns, column_set_titles(), dialog.saved))
        dialog.open()

    def _describe_stock(self) -> None:
        """Say what the chosen stock is. One that spells ports as the sheets do decides that."""
        with suppress(FabricError):  # the list is empty while it is refilled
            stock = read_stock(self.stock.currentData() or "")
            self.stock_facts.setText(stock_facts(stock))
            self.stock_facts.setToolTip(tooltip(stock.source))
            self.ports_alike.setEnabled(not stock.ports_as_on_sheets)
            if stock.ports_as_on_sheets:
                self.ports_alike.setChecked(True)

    def _edit_stock(self) -> None:
        dialog = StockDialog(self, read_stock(self.stock.currentData()))
        dialog.accepted.connect(lambda: self._take(self.stock, stock_titles(), dialog.saved))
        dialog.open()
