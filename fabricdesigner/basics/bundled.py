"""Where the files that ship with the product are."""

from importlib.resources import files
from pathlib import Path


def resource(*parts: str) -> Path:
    return Path(str(files("fabricdesigner.resources"))).joinpath(*parts)


def template(*parts: str) -> Path:
    return Path(str(files("fabricdesigner.templates"))).joinpath(*parts)
