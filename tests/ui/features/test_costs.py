"""What the window says that a change costs, and the prices that can be given in it."""

import pytest
from msgspec.structs import replace

from fabricdesigner.ui.features.editing import forecast


def drag_the_switch_rack(pod):
    """Hold the rack 20 m away until there is a forecast, then drop it. Return the forecast."""
    rack = pod.design.racks[pod.named("leaf01").mount.rack]
    pod.view.look(pod.view.centre, pod.view.zoom / 7)
    pod.drag(pod.on_floor(rack.name), to := (rack.x_mm + 20_000, rack.y_mm), drop=False)
    gesture = pod.view.gesture
    pod.qtbot.waitUntil(lambda: bool(gesture.forecast), timeout=60_000)
    words = gesture.forecast
    pod.up(*pod.pixel(to))
    assert pod.design.racks[rack.id].x_mm - rack.x_mm == pytest.approx(20_000, abs=600)
    return words


def test_the_forecast_says_what_moving_a_switch_rack_adds_to_the_total(pod):
    before = pod.solved().totals.cost
    words = drag_the_switch_rack(pod)
    rise = pod.solved().totals.cost - before
    expected = f"The bill rises by an estimated {rise:,.0f} USD"
    assert rise > 0 and expected in words.splitlines()
    pod.qtbot.waitUntil(lambda: pod.space.changes.cost.text().startswith(expected))


def test_the_effect_of_edits_lists_the_largest_changes_first(pod):
    pod.solved()
    slight, *_, middling, large = sorted(links := pod.design.links)
    more_mm = {slight: 70, middling: 12_000, large: 20_000}
    routed_mm = {key: pod.solved().link(key).routed_mm for key in more_mm}
    stated = {key: replace(links[key], length_mm=routed_mm[key] + more_mm[key]) for key in more_mm}
    pod.document.commit("Lengths", replace(pod.design, links=links | stated))
    pod.space.show_table("Effect of edits")
    rows = pod.space.changes.table.rows
    pod.qtbot.waitUntil(lambda: slight in rows.rows, timeout=60_000)
    assert [key for key in rows.rows if key in more_mm] == [large, middling, slight]


def test_a_large_designs_forecast_is_of_cables_and_modules(pod, monkeypatch):
    monkeypatch.setattr(forecast, "_MOST_LINKS", 10)
    pod.solved()
    assert "USD, in cables and modules" in drag_the_switch_rack(pod)


def test_stand_ins_and_family_prices_are_typed_and_follow_the_currency(pod):
    pod.window.commands["pricing"].trigger()
    inputs = (dialog := pod.dialog()).form.inputs
    for key, name, figures in (
        ("stand_ins", "node", {"price": "1000"}),
        ("families", "MFP7E10", {"base": "10", "per_metre": "2"}),
    ):
        inputs[key].add_button.click()
        inputs[key].lines[0]["name"].choose(name)
        for column, text in figures.items():
            pod.type(inputs[key].lines[0][column], text, enter=False)
    pod.click(dialog.go)
    prices = {line.part: line.unit_price for line in pod.solved().bill}
    assert prices["MFP7E10-N010"] == 30 and 1000 in prices.values()

    pod.window.commands["pricing"].trigger()
    inputs = pod.dialog().form.inputs
    pod.type(inputs["currency"], "EUR", enter=False)
    pod.type(inputs["per_usd"], "0.5")
    pricing = pod.design.pricing
    assert (pricing.prices, pricing.per_metre) == ({"MFP7E10": 5}, {"MFP7E10": 1})
    assert pricing.stand_ins == {"node": 500}
