"""The commands. With none, the window opens."""

from fabricdesigner.cli.main import main

__all__ = ["main"]
