"""How a command that makes a design ends."""

from fabricdesigner.analysis.analyze import analyze
from fabricdesigner.basics.words import counted
from fabricdesigner.cli.options import DONE, say
from fabricdesigner.model.design import Design
from fabricdesigner.storage.fabric_file import save


def save_and_tell(design: Design, output: str) -> int:
    """Errors in the design are mentioned; the command has still done its job."""
    analysis = analyze(design)
    save(design, output)
    totals = analysis.totals
    say(f"Saved {output}: {counted(totals.gpus, 'GPU')}, {counted(totals.links, 'link')}.")
    if analysis.errors:
        say(f"It has {counted(len(analysis.errors), 'error')}; `fabricdesigner check` lists them.")
    return DONE
