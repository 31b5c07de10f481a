from fabricdesigner.model.design import Ref
from fabricdesigner.model.edits.arrange import shift, with_row_trays
from fabricdesigner.model.trays import all_trays


def test_a_whole_row_takes_its_tray_along_and_part_of_one_does_not(solved):
    design = solved("superpod-h100-4su")[0]
    last = max(rack.y_mm for rack in design.racks.values())
    row = [Ref("rack", key) for key, rack in design.racks.items() if rack.y_mm == last]
    moved = shift(design, with_row_trays(design, row, 0, 3000), 0, 3000)
    assert all_trays(moved) == list(moved.trays.values())
    assert max(max(tray.y1_mm, tray.y2_mm) for tray in moved.trays.values()) == last + 3000
    assert with_row_trays(design, row[1:], 0, 3000) == set(row[1:])
    assert with_row_trays(design, row, 100, 3000) == set(row)
