"""Users' names and words, in forms that cannot leave their line, their value or their folder.

Every text that a template gets has passed through here, so no template needs to escape anything.
"""

import re
import unicodedata
from collections.abc import Mapping
from typing import TypeVar

from fabricdesigner.basics.files import unreserved
from fabricdesigner.exchange.exporters.tool_names import fitted_names

_Key = TypeVar("_Key")
_NOT_PLAIN = re.compile(r"[^\w .,:/+()=@-]")
_HOSTNAME_LETTERS = 63
_INTERFACE_LETTERS = 15  # in Linux
_ROOM_FOR_NUMBER = 6  # that tells apart the names which become the same
_FILE_LETTERS = 60  # of up to four bytes each, and a name may have 255


def plain_text(text: str, longest: int = 200) -> str:
    """Return a text for a comment or a quoted value. Quotes, line ends and the like become _."""
    return _NOT_PLAIN.sub("_", text[:longest])


def port_word(name: str) -> str:
    """Return a port's name as one word that starts with a letter or a digit."""
    return re.sub(r"[^A-Za-z0-9_./:-]", "_", name[:60]).lstrip("_./:-") or "port"


def as_hostname(name: str) -> str:
    """Return a name with only the letters, digits and hyphens that a hostname may have."""
    latin = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    word = re.sub(r"[^A-Za-z0-9-]+", "-", latin).strip("-") or "device"
    if len(word) > _HOSTNAME_LETTERS - _ROOM_FOR_NUMBER:  # names mostly differ at their ends
        word = f"{word[:28]}-{word[-28:]}"
    return word


def hostnames(names: Mapping[int, str]) -> dict[int, str]:
    """Return a hostname for each device. No two differ only in case."""
    return fitted_names(names, "", "", ignore_case=True, fit=as_hostname)


def file_stems(names: Mapping[int, str]) -> dict[int, str]:
    """Return a file's name without its suffix for each device, which is safe on every system."""

    def fit(name: str) -> str:
        return unreserved(re.sub(r"^[. -]|[. ]$", "_", name) or "_")

    # macOS takes the two ways to spell an accented letter for the same name.
    composed = {key: unicodedata.normalize("NFKC", name) for key, name in names.items()}
    return fitted_names(composed, "", "", r"[^\w .+-]", _FILE_LETTERS, ignore_case=True, fit=fit)


def linux_names(ports: Mapping[_Key, str]) -> dict[_Key, str]:
    """Return a name that Linux accepts for each port of one device: Ethernet3/1 is Ethernet3_1."""
    names = fitted_names(ports, "", "", r"[^A-Za-z0-9_-]")
    too_long = {key: name for key, name in names.items() if len(name) > _INTERFACE_LETTERS}
    # The start and the end are kept, with room for a number if two then become the same.
    short = {key: name[:3] + name[-7:] for key, name in too_long.items()}
    fitting = {key: name for key, name in names.items() if key not in too_long}
    return fitted_names(fitting | short, "", "")
