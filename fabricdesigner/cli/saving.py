"""How a command that makes a design ends."""

from fabricdesigner.analysis.analyze import analyze
from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.words import counted, listed
from fabricdesigner.cli.options import DONE, say
from fabricdesigner.model.design import Design
from fabricdesigner.storage.fabric_file import issued_letters, save


def save_keeping_revisions(design: Design, output: str) -> None:
    """What was issued cannot be made again, so a command that is run once more must not wipe it."""
    kept = {one.letter for one in design.revisions.values()}
    if lost := [letter for letter in issued_letters(output) if letter not in kept]:
        raise FabricError(
            f"holds issued revision{'s' * (len(lost) > 1)} {listed(lost)}, which would be lost; "
            "change it with `update`, write to another path, or delete it first",
            file=output,
        )
    save(design, output)


def save_and_tell(design: Design, output: str) -> int:
    """Errors in the design are mentioned; the command has still done its job."""
    analysis = analyze(design)
    save_keeping_revisions(design, output)
    totals = analysis.totals
    say(f"Saved {output}: {counted(totals.gpus, 'GPU')}, {counted(totals.links, 'link')}.")
    if analysis.errors:
        say(f"It has {counted(len(analysis.errors), 'error')}; `fabricdesigner check` lists them.")
    return DONE
