"""Checking quotes in the window."""

import openpyxl

from tests.quotes.vendors import german, reseller, swapped, to_order

WAIT_MS = 30_000


def add_quote(user, pick, path, rate=""):
    pick(path)
    user.window.commands["check_quote"].trigger()
    dialog = user.dialog()
    user.qtbot.waitUntil(dialog.go.isEnabled, timeout=WAIT_MS)
    if rate:
        user.type(dialog.rate, rate, enter=False)
    user.click(dialog.go)


def checked_panel(user):
    from fabricdesigner.ui.features.quotes.panel import QuotesPanel

    panel = user.window.findChild(QuotesPanel)
    user.qtbot.waitUntil(lambda: bool(panel.checks), timeout=WAIT_MS)
    return panel


def select(user, part):
    panel = checked_panel(user)
    panel.table.selectRow([line.part for line in panel.table.rows.rows].index(part))
    return panel


def rows_of(counts, price):
    return [(part, count, price) for part, count in counts.items()]


def test_unknown_lines_are_settled_and_the_prices_taken(pod, pick, tmp_path):
    counts = swapped(to_order(pod.solved()), MMA4Z00_NS="AC-800") | {"MUG-1": 3, "SVC-1": 1}
    add_quote(pod, pick, reseller(tmp_path, rows_of(counts, 70), {}))
    assert "1 missing, 3 extra" in checked_panel(pod).summary.text()
    scope = checked_panel(pod).scope
    assert scope.itemText(scope.findData("cable-manager")) == "Only cable managers"
    select(pod, "AC-800").map_line.trigger()
    dialog = pod.dialog()
    dialog.fields["Part"].choose("MMA4Z00-NS")
    dialog.fields["The line is"].choose("equivalent")
    pod.click(dialog.go)
    select(pod, "MUG-1").reject_line.trigger()
    select(pod, "SVC-1").keep_line.trigger()
    assert "covers the bill" in checked_panel(pod).summary.text()
    assert [(one.part, one.name) for one in pod.design.pricing.equivalents] == [
        ("MMA4Z00-NS", "AC-800")
    ]
    checked_panel(pod).take_prices.trigger()
    pod.qtbot.waitUntil(lambda: bool(pod.design.pricing.prices), timeout=WAIT_MS)
    assert {line.unit_price for line in pod.solved().bill} == {70}
    # The form of the terms keeps what it does not show.
    before = pod.design.pricing
    pod.window.commands["pricing"].trigger()
    pod.click(pod.dialog().go)
    assert pod.design.pricing == before


def test_a_bad_substitute_selects_its_links_and_quotes_are_compared(pod, pick, tmp_path):
    counts = to_order(pod.solved())
    wrong = swapped(counts, MMA4Z00_NS_FLT="MMA4Z00-NS")
    add_quote(pod, pick, german(tmp_path, rows_of(counts, 90), {}), rate="0,9")
    add_quote(pod, pick, reseller(tmp_path, rows_of(wrong, 70), {}))
    panel = select(pod, "MMA4Z00-NS-FLT")
    assert len(pod.document.selected_ids("link")) == 16 * 8
    panel.compare_button.click()
    whole = pod.dialog().totals.rows.rows[3]
    gap = counts["MMA4Z00-NS-FLT"]
    assert whole[1:] == (100 * sum(counts.values()), 70 * sum(counts.values()) + 30 * gap)
    pod.click(pod.dialog().go)
    pick(path := tmp_path / "compared.xlsx")
    panel.save_workbook.trigger()
    pod.qtbot.waitUntil(path.exists, timeout=WAIT_MS)
    assert "Quote 2" in openpyxl.load_workbook(path).sheetnames
