"""What is carried from one design to the next must equal what would be worked out afresh."""

from msgspec.structs import replace

from fabricdesigner.model.design import Ref
from fabricdesigner.model.edits.general import delete
from fabricdesigner.model.link_index import carry_index


def test_the_link_index_is_kept_only_while_it_holds(solved):
    design = solved("hybrid-256")[0]
    index = design.device_links
    renamed, cut = replace(design, name="Other"), delete(design, [Ref("link", max(design.links))])
    for edited in (renamed, cut):
        carry_index(design, edited)
        assert edited.device_links == replace(edited).device_links
    assert renamed.device_links is index
