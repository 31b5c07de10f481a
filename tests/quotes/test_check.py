"""Shortages, substitutes, several quotes, and what the user decides."""

import openpyxl
import pytest
from msgspec.structs import replace

from fabricdesigner import FabricError, analyze, export
from fabricdesigner.model.edits.pricing import set_pricing
from fabricdesigner.model.issued.digests import current_revision
from fabricdesigner.model.settings import ExtraBillLine
from fabricdesigner.quotes import choices
from fabricdesigner.quotes.prices import apply_prices
from fabricdesigner.quotes.side_by_side import side_by_side
from fabricdesigner.revisions.issue import RevisionHeading, issue
from fabricdesigner.schedule.legs import pull_list
from tests.quotes.vendors import checked, quote_of, swapped, to_order

FINNED, FLAT, FIBRE = "MMA4Z00-NS", "MMA4Z00-NS-FLT", "MFP7E10-N010"


@pytest.fixture
def pod(solved):
    return solved("superpod-h100-1su")


def line_of(check, part):
    return next(line for line in check.lines if line.part == part)


def cables_with(design, analysis, part):
    legs = pull_list(design, analysis)
    return tuple(sorted({x.cable for x in legs if part in (x.part.number, x.a.module, x.z.module)}))


def test_a_quote_without_the_spares_is_said_to_cover_the_design(pod):
    assert not checked(*pod, to_order(pod[1])).differs
    line = next(line for line in pod[1].bill if line.part == FINNED)
    check = checked(*pod, to_order(pod[1]) | {FINNED: line.quantity})
    assert check.summary.endswith("It covers the design, but not all of the spares.")
    assert (
        check.having("short")[0].remark == f"Covers the design, but not its {line.spares} spares."
    )


def test_what_the_customer_supplies_is_not_needed(pod):
    design = set_pricing(pod[0], replace(pod[0].pricing, supplied=(FINNED,)))
    line = line_of(checked(design, analyze(design), to_order(pod[1])), FINNED)
    assert (line.status, line.needed, line.remark) == ("extra", 0, "The customer supplies it.")


def test_freight_counts_as_a_line_if_the_bill_has_one(pod):
    extras = (ExtraBillLine(description="Freight"),)
    design = set_pricing(pod[0], replace(pod[0].pricing, extras=extras))
    quote = quote_of(to_order(pod[1]))._replace(charges=(("FREIGHT", 900), ("Tax", 5)))
    check = checked(design, analyze(design), quote)
    assert not check.differs and check.charges == (("Tax", 5),)
    assert line_of(check, "Freight").unit_price == 900


def test_a_quote_for_a_share_of_the_bill(pod):
    counts = {part: to_order(pod[1])[part] for part in to_order(pod[1]) if "MMA" in part}
    assert checked(*pod, counts).having("missing")
    assert not checked(*pod, counts, only=["Module"]).differs
    with pytest.raises(FabricError, match="did you mean 'module'"):
        checked(*pod, counts, only=["modul"])


@pytest.mark.parametrize(
    ("part", "substitute", "why"),
    [
        (FIBRE, "MFP7E10-N003", "it is 3 m long, and up to"),
        (FINNED, FLAT, "it is flat twin-port OSFP, and"),
        (FIBRE, "GENERIC-OM4-MPO12-UPC-10M", "has MPO-12/UPC, where MPO-12/APC is needed"),
        (FINNED, "MMA4Z00-NS-T", "it is Ethernet only"),
        (FLAT, "MMS4X00-NS-FLT", "DR4 optics at one end cannot link to SR4"),
        (FIBRE, "MFP7E30-N010", "the fibre is single-mode, and the modules are multimode"),
        (FIBRE, "MFP7E20-N010", "the fibre does not join 1 MPO-12/APC to 1 MPO-12/APC"),
        (FIBRE, "MCA4J80-N005", "the cages take finned twin-port OSFP and flat"),
    ],
)
def test_a_substitute_that_cannot_work_names_the_cables(pod, part, substitute, why):
    check = checked(*pod, swapped(to_order(pod[1]), **{part: substitute}))
    [line] = [line for line in check.lines if line.status != "matched"]
    [found] = line.substitutes
    assert (line.status, line.part, found.name) == ("substituted", part, substitute)
    assert found.cables == cables_with(*pod, part)
    assert found.cables[0] in found.error
    assert why in found.error


def test_a_switch_with_the_other_airflow_or_protocol_cannot_work(pod, catalog):
    [part] = [line.part for line in pod[1].bill if line.key == "qm9700"]
    model = catalog.devices["qm9700"]
    [other] = {model.part_number, model.reversed.part_number} - {part}
    for substitute, why in ((other, "its airflow is"), ("SN5610", "Ethernet, not InfiniBand")):
        [error] = checked(*pod, swapped(to_order(pod[1]), **{part: substitute})).errors
        assert why in error


def test_one_suppliers_quote_is_checked_against_its_own_lines(pod):
    counts = {line.part: line.to_order for line in pod[1].bill if line.supplier == "NVIDIA"}
    assert "It has none of the lines of" in checked(*pod, counts).notes[0]
    assert not checked(*pod, counts, only=["nvidia"]).differs
    del counts[FLAT]
    assert [one.part for one in checked(*pod, counts, only=["nvidia"]).having("missing")] == [FLAT]


def test_a_longer_fibre_works_until_the_modules_cannot_reach(solved):
    pod = solved("superpod-h100-1su", 'cabling.media=["sm"]')
    counts = to_order(pod[1])
    longer = checked(*pod, swapped(counts, MFP7E30_N010="MFP7E30-N100"))
    assert not longer.errors and longer.having("substituted")[0].remark.endswith("can work.")
    [error] = checked(*pod, swapped(counts, MFP7E30_N010="MFP7E30-N150")).errors
    assert "the modules reach 100 m, and the fibre is 150 m." in error


def test_other_optics_work_if_the_fibre_changes_with_them(pod):
    counts = to_order(pod[1])
    swaps = {part: part.replace("MFP7E10", "MFP7E30") for part in counts if "MFP7E10" in part}
    swaps |= {FINNED: "MMS4X00-NS", FLAT: "MMS4X00-NS-FLT", "MMA4Z00-NS400": "MMS4X00-NS400"}
    check = checked(*pod, swapped(counts, **swaps))
    assert {line.part for line in check.having("substituted")} == set(swaps) and not check.errors


def test_all_lengths_quoted_as_the_longest(pod):
    counts = to_order(pod[1])
    swaps = {part: "MFP7E10-N050" for part in counts if "MFP7E10" in part}
    check = checked(*pod, swapped(counts, **swaps))
    assert len(swaps) > 1 and {line.part for line in check.having("substituted")} == set(swaps)
    assert not check.errors and not check.having("extra")


def test_cords_and_trunks_of_structured_cabling_are_tried(solved):
    pod = solved("superpod-h100-hybrid", "nodes.count=63", 'cabling.structured=["leaf-spine"]')
    counts = to_order(pod[1])
    trunk = next(part for part in counts if part.startswith("GENERIC-TRUNK-OM4-"))
    [found] = line_of(
        checked(*pod, swapped(counts, **{trunk: trunk.replace("OM4", "OS2")})), trunk
    ).substitutes
    assert "single-mode, not multimode" in found.error and found.cables == cables_with(*pod, trunk)
    cord = pod[1].parts[next(iter(pod[1].cords.values()))[-1].part].number
    wrong = cord.replace("MFP7E10", "MFP7E30")
    [found] = line_of(checked(*pod, swapped(counts, **{cord: wrong})), cord).substitutes
    assert found.cables == cables_with(*pod, cord)


def test_gaps_are_priced_from_the_other_quotes(pod):
    counts = to_order(pod[1])
    whole = sum(counts.values())
    lacking = {part: count for part, count in counts.items() if part != FINNED} | {"MUG-1": 5}
    quotes = [
        quote_of(lacking, 90, "a.csv"),
        quote_of(counts, 100, "b.csv"),
        quote_of(swapped(counts, MMA4Z00_NS="MMA4Z00-NS-T"), 60, "c.csv", "EUR")._replace(
            per_usd=0.5
        ),
        quote_of(counts, 1, "d.csv", "GBP"),
    ]
    a, b, c, d = side_by_side([checked(*pod, one) for one in quotes])
    rest, gap = whole - counts[FINNED], 100 * counts[FINNED]
    assert (a.quoted, a.covered, a.gaps) == (90 * (rest + 5), 90 * rest, gap)
    assert (b.whole, c.whole, d) == (100 * whole, 120 * rest + gap, None)
    assert a.lines[FINNED].priced_from == "b.csv"


def test_applied_prices_are_net_and_change_no_part(pod):
    design = set_pricing(pod[0], replace(pod[0].pricing, discounts={"all": 0.2}))
    analysis = analyze(design)
    # At this price, single-mode optics at the catalog's estimate would be the cheaper.
    check = checked(design, analysis, quote_of(to_order(analysis), 9000))
    priced, notes = apply_prices(design, analysis, check)
    after = analyze(priced)
    assert to_order(after) == to_order(analysis) and "Pinned the parts" in notes[1]
    assert {(line.unit_price, line.estimate) for line in after.bill} == {(9000, False)}


def test_unknown_lines_are_mapped_kept_and_rejected(pod, catalog):
    design, analysis = pod
    quote = quote_of(swapped(to_order(analysis), MMA4Z00_NS="AC-77") | {"SVC-1": 2, "MUG-1": 9})
    before = checked(design, analysis, quote)
    design = choices.map_line(design, analysis.bill, catalog, "ac 77", "mma4z00-ns")
    design = choices.reject_line(choices.keep_line(design, [before], "SVC-1"), "MUG-1")
    after = checked(design, analyze(design), quote)
    assert not after.differs and after.total == before.total - 900
    assert [(x.description, x.quantity, x.unit_price) for x in design.pricing.extras] == [
        ("SVC-1", 2, 100)
    ]
    for name in ("AC-77", "SVC-1", "MUG-1"):
        design = choices.forget_line(design, name)
    assert design == pod[0]


@pytest.mark.parametrize("choose", [choices.map_line, choices.name_equivalent])
def test_a_known_module_cannot_be_passed_off_as_another(pod, catalog, choose):
    with pytest.raises(FabricError, match="checked as a substitute"):
        choose(pod[0], pod[1].bill, catalog, FLAT, FINNED)


def test_an_equivalent_is_in_the_documents_and_replaces_no_cable(pod, catalog, tmp_path):
    design = issued = issue(*pod, RevisionHeading(), {}).design
    for name, part in (("AC-800", FINNED), ("AC-10M", FIBRE)):
        design = choices.name_equivalent(design, pod[1].bill, catalog, name, part)
    analysis = analyze(design)
    assert not current_revision(design, analysis).changed
    assert analysis.findings == analyze(issued).findings
    assert not checked(design, analysis, swapped(to_order(analysis), MMA4Z00_NS="ac800")).differs
    export(design, tmp_path / "d.xlsx")
    book = openpyxl.load_workbook(tmp_path / "d.xlsx", read_only=True)
    for sheet, part, name in (
        ("Pull list", FIBRE, "AC-10M"),
        ("Pull list", FINNED, "AC-800"),
        ("Modules", FINNED, "AC-800"),
        ("BOM", FINNED, "AC-800"),
    ):
        headers, *cells = book[sheet].values
        rows = [dict(zip(headers, row, strict=False)) for row in cells if part in row]
        assert rows and all(f"or its equivalent {name}" in row["Marks"] for row in rows)


def test_a_short_line_stands_above_the_many_that_a_partial_quote_lacks(pod):
    first, second = checked(*pod, {FINNED: 1}).lines[:2]
    assert (first.part, first.status, second.status) == (FINNED, "short", "missing")
