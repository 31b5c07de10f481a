"""The links that reach a switch, whichever way round they are stored."""

from collections.abc import Container, Iterator

from fabricdesigner.analysis.link_table import LinkTable, PortKind


def switch_links(
    table: LinkTable, switches: Container[int]
) -> Iterator[tuple[int, int, PortKind, int]]:
    """Each link's id, its other device and that one's port, and the switch."""
    ports = table.ports
    for link, a, a_port, z, z_port in zip(
        table.ids, table.a.device, table.a.port, table.z.device, table.z.port, strict=True
    ):
        lower, upper = ports[a_port], ports[z_port]
        if not upper.forwards:
            a, z, lower, upper = z, a, upper, lower
        if upper.forwards and z in switches:
            yield link, a, lower, z
