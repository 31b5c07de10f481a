"""Following a link through patch panels, where a sheet lists its cords and trunks row by row."""

import re

from fabricdesigner.basics.words import counted, listed
from fabricdesigner.exchange.importers.survey import Survey, SurveyedDevice, SurveyedLink
from fabricdesigner.exchange.port_names import port_key

_RUN = re.compile(r"(.*?)([0-9]{1,3}) to \1([0-9]{1,3})", re.IGNORECASE)
_DevicePort = tuple[SurveyedDevice, str]


def ports_in_run(text: str) -> list[str]:
    """Return the ports of a run such as '13 to 24'; empty for any other text."""
    found = " " in text and _RUN.fullmatch(text)
    if not found:
        return []
    stem, first, last = found.groups()
    return [f"{stem}{n:0{len(first)}}" for n in range(int(first), int(last) + 1)]


def trace_trunks(survey: Survey, positions: list[SurveyedLink]) -> None:
    """Join the cords at both ends of each position of a trunk into one link.

    A panel whose cords were all joined leaves the survey. A cord that leads no further stays as a
    link to its panel.
    """
    panels = dict.fromkeys(device for one in positions for device in (one.a, one.z))
    trunks, cords = _by_port(positions), _by_port(survey.links)
    links: list[SurveyedLink] = []
    joined: set[SurveyedLink] = set()
    traced = 0
    for link in survey.links:
        if link in joined:
            continue
        start = link.turned() if link.a in panels else link
        if pieces := _way(start, trunks, cords):
            joined |= {*pieces, *(piece.turned() for piece in pieces)}
            traced += 1
        links.append(_whole(pieces) if pieces else link)
    survey.links = [link for link in links if link not in joined]
    loose = [link for link in survey.links if link.a in panels or link.z in panels]
    gone = panels.keys() - {device for link in loose for device in (link.a, link.z)}
    survey.devices = [device for device in survey.devices if device not in gone]
    for panel in panels:
        panel.is_panel = True
    names = listed([panel.name for panel in panels])
    survey.notes.append(
        f"Took {names} for patch panels, and followed {counted(traced, 'link')} through them. "
        "Each is read as one link from end to end, without its panels and trunks."
    )
    if loose:
        ends = [f"{one.a.name} {one.a_port} to {one.z.name} {one.z_port}" for one in loose]
        survey.notes.append(
            f"Could not follow {counted(len(loose), 'cord')} beyond a panel: {listed(ends, 3)}."
        )


def _by_port(links: list[SurveyedLink]) -> dict[_DevicePort, SurveyedLink]:
    """Return the link on each port, turned so that it starts there."""
    both_ways = (one for link in links for one in (link, link.turned()))
    return {(one.a, port_key(one.a_port)): one for one in both_ways}


def _way(
    start: SurveyedLink,
    trunks: dict[_DevicePort, SurveyedLink],
    cords: dict[_DevicePort, SurveyedLink],
) -> list[SurveyedLink]:
    """Return the cords and trunks from a device to the next; empty if they do not get there."""
    pieces = [start]
    if (start.a, port_key(start.a_port)) in trunks:
        return []  # a cord between two trunks, which is reached from a device
    while trunk := trunks.get((pieces[-1].z, port_key(pieces[-1].z_port))):
        cord = cords.get((trunk.z, port_key(trunk.z_port)))
        if cord is None or cord in pieces:
            return []
        pieces += [trunk, cord]
    return pieces if len(pieces) > 1 else []


def _whole(pieces: list[SurveyedLink]) -> SurveyedLink:
    """Return the one link that cords and trunks make. It has a length only if they all do."""
    first, last = pieces[0], pieces[-1]
    lengths = [piece.length_mm or 0 for piece in pieces]
    return first._replace(
        z=last.z,
        z_port=last.z_port,
        gbps=first.gbps or last.gbps,
        protocol=first.protocol or last.protocol,
        length_mm=sum(lengths) if all(lengths) else None,
        lanes=(first.lanes[0], last.lanes[1]),
    )
