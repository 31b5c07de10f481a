"""What is carried from one design to the next must equal what would be worked out afresh."""

import random

from msgspec.structs import replace

from fabricdesigner.drawing.topology import layout
from fabricdesigner.model.design import Ref
from fabricdesigner.model.edits.general import delete
from fabricdesigner.model.link_index import carry_index


def test_the_link_index_and_the_chart_follow_edits(solved):
    design, chance = solved("hybrid-256")[0], random.Random(1)
    chart = layout(design)
    for step in range(16):
        one, other = chance.sample(list(design.links.values()), 2)
        fresh = replace(one, id=max(design.links) + 1, z=other.z)
        edited = (
            delete(design, [Ref("device", one.z.device)]),
            delete(design, [Ref("link", one.id)]),
            replace(design, links=design.links | {one.id: replace(one, z=other.z)}),
            replace(design, links=design.links | {fresh.id: fresh}),
        )[step % 4]
        carry_index(design, edited)
        assert vars(edited)["device_links"] == replace(edited).device_links
        design, chart = edited, layout(edited, chart)
        assert chart == layout(replace(edited))
