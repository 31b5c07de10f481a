"""Arguments and exit status. Nothing heavy is imported until a command runs."""

import argparse
import difflib
import io
import keyword
import multiprocessing
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.version import VERSION
from fabricdesigner.cli import commands
from fabricdesigner.cli.options import BAD_INPUT, DONE

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # users' names, on any console
    try:
        options = _parse(list(sys.argv[1:] if arguments is None else arguments))
        status: int = options.run(options)
        if sys.stdout:
            sys.stdout.flush()
    except FabricError as error:
        print(f"fabricdesigner: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except MemoryError:
        print("fabricdesigner: there is not enough memory for this design", file=sys.stderr)
        return BAD_INPUT
    except OSError as error:
        # Files have their own errors, so this is standard output. Quieten it for the exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return DONE  # the reader, such as `head`, has had enough
        print(
            f"fabricdesigner: {error.filename or 'standard output'}: {error.strerror}",
            file=sys.stderr,
        )
        return BAD_INPUT
    return status


def _parse(arguments: list[str]) -> argparse.Namespace:
    first = arguments[0] if arguments else ""
    if first not in (*commands.NAMES, "-h", "--help", "--version"):
        _refuse_misspelt_command(first)
        arguments = ["open", *arguments]
    return _parser().parse_args(arguments)


def _refuse_misspelt_command(word: str) -> None:
    nearest = difflib.get_close_matches(
        word, (*commands.NAMES, "--help", "--version"), n=1, cutoff=0.7
    )
    if nearest and word.isalpha() and not Path(word).exists():
        raise FabricError(f"there is no command '{word}'; did you mean '{nearest[0]}'?")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fabricdesigner",
        description="Plan a GPU cluster's network. With no command, the window opens.",
        epilog="Exit status: 0 done, 1 errors or differences found, 2 bad input.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"Fabric Designer {VERSION}")
    subparsers = parser.add_subparsers(metavar="[DESIGN] | COMMAND", required=True)
    for name in commands.NAMES:
        module = name.replace("-", "_") + ("_" if keyword.iskeyword(name) else "")
        command = import_module(f"{commands.__name__}.{module}")
        subparser = subparsers.add_parser(
            name,
            help=command.__doc__,
            description=command.__doc__,
            allow_abbrev=False,  # or a new flag would break scripts that shorten an old one
        )
        command.arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser
