import openpyxl
import pytest
from msgspec.structs import replace
from pypdf import PdfReader

from fabricdesigner import FabricError, analyze, export
from fabricdesigner.documents.drawings.sheet import rack_number
from fabricdesigner.generator.power_edits import set_feed
from fabricdesigner.model.design import Ref
from fabricdesigner.model.edits import general
from fabricdesigner.model.edits.pricing import set_list_price
from fabricdesigner.model.edits.renaming import rename
from fabricdesigner.revisions.change_pack.pack import write_changes
from fabricdesigner.revisions.diff.compare import Baseline
from fabricdesigner.revisions.issue import RevisionHeading, issue_with_sheets
from fabricdesigner.revisions.progress import set_progress
from fabricdesigner.revisions.returned_sheets import read_progress
from tests.helpers import cluster, named
from tests.revisions import steps
from tests.revisions.steps import diff, legs, pod, statuses, updated


def issued(design):
    return issue_with_sheets(design, analyze(design), RevisionHeading()).design


@pytest.fixture(scope="module")
def first():
    return issued(pod())


def pack(design, folder):
    write_changes(design, analyze(design), Baseline("A"), diff(design, "A"), folder)
    book = openpyxl.load_workbook(folder / "changes.xlsx")
    return book, {number: action for action, number, _ in list(book["Sheets"].values)[1:]}


def pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def test_a_pack_holds_only_what_changed(first, tmp_path):
    design = issued(updated(first, "nodes.count=9"))
    book, sheets = pack(design, tmp_path)
    home, network = (named(design, name).mount.rack for name in ("gpu009", "leaf01"))
    assert (sheets[rack_number(home)], sheets[rack_number(network)]) == ("add", "replace")
    assert rack_number(named(design, "A01").id) not in sheets
    notice, *drawings = pages(tmp_path / "changed-sheets.pdf")
    assert len(drawings) == len(sheets)
    assert all(
        number in notice and number in page for number, page in zip(sheets, drawings, strict=True)
    )
    labels, new = " ".join(pages(tmp_path / "changed-labels.pdf")), diff(design, "A").ids("added")
    assert {
        leg.cable: n for leg in legs(design) if (n := labels.count(leg.cable))
    } == dict.fromkeys(new, 2)
    (viewer,) = export(design, tmp_path / "alone.html")
    assert (tmp_path / "site.html").read_bytes() == viewer.read_bytes() and "site.html" in notice
    header = [cell.value for cell in book["Cables"][1]]
    book["Cables"].cell(2, header.index("Tested") + 1, "x")
    book.save(tmp_path / "back.xlsx")
    returned = read_progress(design, analyze(design), tmp_path / "back.xlsx")
    assert statuses(returned.design) == {new[0]: "tested"}


def test_the_sheet_of_a_rack_that_goes_is_withdrawn(first, tmp_path):
    rack = named(first, "A02").id
    (tmp_path / "changed-labels.pdf").write_text("from an earlier pack")
    _, sheets = pack(general.delete(first, [Ref("rack", rack)]), tmp_path)
    assert sheets[rack_number(rack)] == "withdraw"
    assert not (tmp_path / "changed-labels.pdf").exists()


def test_ticks_prices_and_a_new_letter_withdraw_no_page(first, tmp_path):
    design = set_list_price(set_progress(first, ["C000001"], "tested"), "MMA4Z00-NS", 1)
    assert pack(issued(design), tmp_path)[1] == {}


def test_a_damaged_copy_of_the_design_is_named(first, tmp_path):
    design = replace(first, revisions={1: replace(first.revisions[1], design=b"not a design")})
    with pytest.raises(FabricError, match="revision A: its copy of the design is damaged"):
        pack(design, tmp_path)


def test_cords_and_feeds_are_listed(tmp_path):
    powered = steps.issued(cluster("dgx-h100", 1, "qm9700", "power={}", "nodes.grow_to=2"))
    pdu = named(powered, "A01-pdu1").id
    fed = diff(set_feed(powered, [pdu], "B"))
    assert [(one.action, one.name, one.detail) for one in fed.equipment] == [
        ("change feed", "A01-pdu1", "from feed A to feed B")
    ]
    # The leaf had a cord on each of those feeds, so one of them moves.
    assert [(one.action, one.device) for one in fed.cords] == [("re-plug", "leaf01")]
    assert diff(rename(powered, Ref("device", pdu), "left")).cords == []
    assert diff(replace(powered, power=None)).cords == []
    grown = updated(powered, "nodes.count=2")
    book, _ = pack(grown, tmp_path)
    rows = list(book["Power"].values)[1:]
    assert [row[:4] for row in rows] == [("add", "A01", "gpu002", n) for n in range(1, 7)]
    outlets = {row[5] for row in rows}
    packet = " ".join(pages(tmp_path / "changed-sheets.pdf")[1:3])
    assert len(outlets) == 6 and all(f"into {outlet}" in packet for outlet in outlets)


def test_names_stay_text(first, tmp_path):
    design = rename(first, Ref("device", named(first, "gpu001").id), "=SUM(A1)")
    book, _ = pack(design, tmp_path)
    cells = [cell for row in book["Cables"].iter_rows() for cell in row if cell.value == "=SUM(A1)"]
    assert len(cells) == 8 and {cell.data_type for cell in cells} == {"s"}
