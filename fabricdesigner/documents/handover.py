"""The data of one export, worked out once so that all its documents agree."""

from functools import cached_property

from fabricdesigner.analysis.result import Analysis, BillLine, Cost
from fabricdesigner.basics.words import natural
from fabricdesigner.documents.options import DEFAULT_OPTIONS, ExportOptions, Scope, check_options
from fabricdesigner.documents.scope import ScopeContents, scope_contents, scope_words, scoped_bill
from fabricdesigner.documents.stamp import DocumentStamp, stamp_for
from fabricdesigner.documents.templates import label_pattern
from fabricdesigner.exchange.exporters.netbox import NetBoxTables
from fabricdesigner.model.blueprint import NETWORK_NAMES
from fabricdesigner.model.design import Design
from fabricdesigner.model.issued.digests import keeps_racks_by_name
from fabricdesigner.model.objects.equipment import Device, Rack
from fabricdesigner.model.rows.grouping import racks_by_row
from fabricdesigner.schedule.label_text import EndNames
from fabricdesigner.schedule.legs import pull_list
from fabricdesigner.schedule.links_and_modules import module_rows
from fabricdesigner.schedule.patched_links import beyond_panels
from fabricdesigner.schedule.rows import Leg, ModuleRow


class Handover:
    """A design with its export options. Its lists hold only what is in the scope."""

    def __init__(
        self, design: Design, analysis: Analysis, options: ExportOptions = DEFAULT_OPTIONS
    ) -> None:
        self.design, self.analysis, self.options = design, analysis, options
        self.whole = options.scope == Scope()
        self.prices = options.prices
        check_options(options)
        self.end_names = EndNames(design, label_pattern(options.labels))

    @cached_property
    def stamp(self) -> DocumentStamp:
        return stamp_for(self.design, self.analysis)._replace(scope=scope_words(self.options.scope))

    @cached_property
    def all_legs(self) -> list[Leg]:
        """The pull list of the whole design, whatever the scope."""
        return pull_list(self.design, self.analysis, self.options.bundle_cables)

    @cached_property
    def beyond_panels(self) -> dict[str, str]:
        """The trunks and the far port of each patch cord's link, by the cord's ID."""
        return beyond_panels(self.design, self.all_legs)

    @cached_property
    def extent(self) -> ScopeContents:
        return scope_contents(self.design, self.options.scope, self.all_legs)

    @property
    def legs(self) -> list[Leg]:
        return self.extent.legs

    @cached_property
    def racks_by_name(self) -> bool:
        """Whether the crew holds sheets of this very design that do not go by rows."""
        return keeps_racks_by_name(self.design, self.analysis)

    @cached_property
    def racks(self) -> list[Rack]:
        """The racks, row by row."""
        racks = racks_by_row(self.design)
        if self.racks_by_name:
            racks.sort(key=lambda rack: (natural(rack.name), rack.id))
        return racks if self.whole else [rack for rack in racks if rack.id in self.extent.racks]

    @cached_property
    def devices(self) -> list[Device]:
        """The devices rack by rack from the top down, and then those in no rack."""
        mounted = [one for rack in self.racks for one in self.design.rack_devices[rack.id][::-1]]
        devices = mounted + [one for one in self.design.devices.values() if one.mount is None]
        return devices if self.whole else [d for d in devices if d.id in self.extent.devices]

    @cached_property
    def modules(self) -> list[ModuleRow]:
        rows = module_rows(self.design, self.analysis)
        if self.whole:
            return rows
        cages = {
            (end.device_id, end.cage)
            for leg in self.legs
            for end in (leg.a, leg.z)
            if end.device_id in self.extent.devices
        }
        return [row for row in rows if (row.place.device_id, row.place.cage) in cages]

    @cached_property
    def bill(self) -> list[BillLine]:
        if self.whole:
            return self.analysis.bill
        return scoped_bill(self.design, self.analysis, self.extent, self.modules)

    @property
    def exclusions(self) -> list[str]:
        """What the bill leaves out, as sentences."""
        outside = "All that is outside this scope. Trays and fillers go only with their hall."
        return [outside] * (not self.whole) + self.analysis.exclusions

    @cached_property
    def netbox_tables(self) -> NetBoxTables:
        site, has = self.options.site, self.options.netbox_has
        return NetBoxTables(self.design, self.analysis, site, has, self.options.netbox_locations)

    @cached_property
    def acceptance_files(self) -> dict[str, str]:
        """The text of each file of the acceptance runs, by its name."""
        from fabricdesigner.documents.acceptance import acceptance_files  # networkx loads slowly

        return acceptance_files(self.design, self.analysis, self.stamp)

    @property
    def costs(self) -> list[tuple[str, Cost]]:
        """The cost of each network and then the total. A scope has only its own total."""
        total = Cost(
            amount=round(sum(line.total or 0 for line in self.bill), 2),
            estimated_lines=sum(line.estimate for line in self.bill),
            unpriced_lines=sum(line.unit_price is None for line in self.bill),
        )
        if not self.whole:
            return [("Total of this scope", total)]
        lines = []
        for name, cost in self.analysis.costs.items():
            title = f"{NETWORK_NAMES.get(name, name).capitalize()} network"
            lines.append((title if name else "In no network", cost))
        return [*lines, ("Total", total)]
