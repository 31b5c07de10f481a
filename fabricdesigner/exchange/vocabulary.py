"""What other tools call speeds, makers and cables."""

import re
from functools import cache, lru_cache

from fabricdesigner.basics import bundled
from fabricdesigner.basics.toml import TomlTable, read_toml

_MBPS = {"": 1e-6, "k": 1e-3, "m": 1, "g": 1e3, "t": 1e6}
_POWER, _CONSOLE = "power cord", "console cable"
_CORD_TYPES = {
    _POWER: r"((ac|dc) )?(power|pwr)( ?(cord|cable|lead|whip|feed|[ab]\b).*)?|mains"
    r"|.*\b(c1[3-59]\W*(to )?c[12][046]|c(14|20)\W*(to )?c1[359]|nema|iec ?(60)?3(09|20)).*",
    _CONSOLE: r"(.*\W)?(console|rollover|rs-?232)(?!.?server)(\W.*)?|serial( (cable|port))?",
}
_CORD_PORTS = {
    _POWER: r"(psu|ps|pwr|power( ?(supply|port|outlet|inlet))?|outlet|inlet)[ _#-]?[a-d]?[\d/]*",
    _CONSOLE: r"(console( ?port)?|con|serial|tty(s|usb)?)[ _#-]?\d*",
}
_SPLITTER = re.compile(r"break.?out|splitter|fan.?out|\by.cable", re.IGNORECASE)
# In the comments of a NetBox device, before a name that NetBox does not accept.
FULL_NAME = "Full name: "
NOTES = " | Notes: "  # follows a full name, before the device's own notes


@cache
def vocabulary() -> TomlTable:
    """Return the bundled table of other tools' names."""
    return read_toml(bundled.resource("formats", "names.toml"))


@lru_cache(maxsize=1024)
def speed_gbps(text: str, header: str = "") -> int:
    """Read a speed such as 4xNDR, 400G or 200000 (Mb/s) as Gb/s; 0 if the text is no speed.

    2x200G gives the speed of one port, 200. The column's `header` may give a bare number's unit.
    """
    text = text.upper().replace(",", "" if re.search(r",\d{3}", text) else ".")
    if found := re.search(r"(?<![\d.])(\d{1,4}(?:\.\d+)?) ?G", text):
        return round(float(found[1]))
    if found := re.fullmatch(r"(\d(?:\.\d+)?) ?T(B.*)?", text):
        return round(1000 * float(found[1]))
    if found := re.search(r"(?:(\d\d?)X ?)?(FDR10|[SDQFEHNX]DR)(\d00)?", text):
        return int(found[3] or round(int(found[1] or 4) * vocabulary()["infiniband"][found[2]]))
    if speed_unit_mbps(header) < 1000:  # thousands may be grouped, as in 400 000 and 400.000
        text = re.sub(r"(?<=\d)[ .'](?=\d{3}(?!\d))", "", text)
    if not (found := re.fullmatch(r"(\d{1,13}(?:\.\d+)?) ?([KMB].*)?", text)):
        return 0
    value, unit = float(found[1]), found[2] or ""
    mbps = 1 if unit.startswith("M") else speed_unit_mbps(unit or header)
    if not mbps and not unit:  # the size of the number shows its unit
        in_kbps = value > 3_200_000 or value == 1_000_000
        mbps = 0.001 if in_kbps else 1 if value >= 1000 and value % 500 == 0 else 1000
    gbps = int(round(value * mbps / 1000, 6))
    return gbps if gbps < 10_000 else 0


def speed_unit_mbps(text: str) -> float:
    """Return the Mb/s of the unit that a text such as 'Speed (Gb/s)' names; 0 for none."""
    found = re.search(r"(?<![a-z])([kmgt]?)(bps|b[/_ ]s|bits?|(?<=[kmgt])be?)(?![a-z])", text, re.I)
    return _MBPS[found[1].casefold()] if found else 0


@lru_cache(maxsize=1024)
def cord_of_type(text: str) -> str:
    """Return "power cord" or "console cable" for a type of cable that is one; else empty text."""
    return next((cord for cord, one in _CORD_TYPES.items() if re.fullmatch(one, text, re.I)), "")


@lru_cache(maxsize=4096)
def cord_at_port(port: str, netbox_type: str = "") -> str:
    """Return "power cord" or "console cable" for a port that takes one; else empty text."""
    if netbox_type.startswith("dcim."):
        return {"power": _POWER, "conso": _CONSOLE}.get(netbox_type[5:10], "")
    return next((cord for cord, one in _CORD_PORTS.items() if re.fullmatch(one, port, re.I)), "")


@lru_cache(maxsize=1024)
def is_splitter_type(text: str) -> bool:
    """Whether a type of cable is one with several legs."""
    return bool(_SPLITTER.search(text))
