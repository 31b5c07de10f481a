import subprocess
import sys

import pytest

from fabricdesigner import FabricError, analyze, export, save
from fabricdesigner.documents.export import write_documents
from fabricdesigner.documents.formats import FORMATS
from fabricdesigner.exchange.exporters.ibsim import ibsim_text


def test_a_folder_gets_the_hand_over_set(pair, tmp_path):
    written = export(pair, tmp_path / "out")
    assert written == [
        tmp_path / "out" / name for name in ("cables.xlsx", "racks.pdf", "labels.pdf", "site.html")
    ]
    assert sorted((tmp_path / "out").iterdir()) == sorted(written)
    assert [path.read_bytes()[:4] for path in written] == [b"PK\3\4", b"%PDF", b"%PDF", b"<!do"]


@pytest.mark.parametrize(
    ("path", "format", "files"),
    [
        ("set.PDF", None, ["set.PDF"]),
        ("drawings", "pdf", ["drawings"]),
        (
            "rev.2/",
            None,
            ["rev.2/cables.xlsx", "rev.2/racks.pdf", "rev.2/labels.pdf", "rev.2/site.html"],
        ),
        ("", "XLSX", ["cables.xlsx"]),
    ],
)
def test_the_path_or_the_format_chooses(pair, tmp_path, path, format, files):
    assert export(pair, f"{tmp_path}/{path}", format) == [tmp_path / name for name in files]
    assert all((tmp_path / name).stat().st_size for name in files)


def test_ibsim(solved, tmp_path):
    design, analysis = solved("superpod-h100-1su")
    [path] = write_documents(design, analysis, tmp_path / "fabric.net")
    assert path.read_text() == ibsim_text(design)


@pytest.mark.parametrize(
    ("path", "format", "cause"),
    [
        ("cables.doc", None, "no format ends in '.doc'"),
        ("hall.Fabric", "dot", "holds a design"),
        ("out", "xslx", "did you mean 'xlsx'"),
        ("cables.xlsx", "pdf", "written to .pdf files"),
        ("missing/cables.xlsx", None, "there is no folder"),
        ("missing/out", None, "there is no folder"),
        ("file", None, "it is a file"),
        ("file/out", None, "cannot be written"),
        ("x" * 300 + ".pdf", None, "too long"),
    ],
)
def test_a_refusal_names_path_and_cause_and_writes_nothing(pair, tmp_path, path, format, cause):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(FabricError, match=cause) as refusal:
        export(pair, tmp_path / path, format)
    assert str(tmp_path / path) in str(refusal.value)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("file", "mine")]


@pytest.mark.parametrize("format", [key for key, one in FORMATS.items() if not one.per_device])
def test_every_format_is_written(solved, tmp_path, format):
    design, analysis = solved("hybrid-256", "nodes.count=4")
    written = write_documents(design, analysis, tmp_path, format)
    names, kind = [path.name for path in written], FORMATS[format]
    assert set(names) >= set(kind.files) if kind.files_for else names == list(kind.files)
    assert all(path.stat().st_size for path in written)


def test_an_open_workbook_gets_a_plain_message_and_stops_the_whole_set(pair, tmp_path):
    for name in ("cables.xlsx", "~$cables.xlsx"):
        (tmp_path / name).write_text("old")
    with pytest.raises(FabricError, match="is open in Excel; close it"):
        export(pair, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old", "old"]


class Cancelled(Exception):
    pass


@pytest.mark.parametrize("at", [0, 0.1, 0.3, 0.6, 1])
def test_cancelling_leaves_no_trace(pair, tmp_path, at):
    def progress(fraction, doing):
        if fraction >= at:
            raise Cancelled

    (tmp_path / "cables.xlsx").write_text("old")
    for folder in (tmp_path, tmp_path / "new"):
        with pytest.raises(Cancelled):
            write_documents(pair, analyze(pair), folder, progress=progress)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("cables.xlsx", "old")]


def test_progress_only_goes_forwards(pair, tmp_path):
    seen = []
    write_documents(pair, analyze(pair), tmp_path, progress=lambda at, _: seen.append(at))
    assert seen == pytest.approx(sorted(seen))
    assert (seen[0], seen[-1]) == (0, 1)


def test_a_workbook_needs_neither_qt_nor_reportlab(pair, tmp_path):
    save(pair, tmp_path / "pair.fabric")
    script = (
        "import sys, fabricdesigner as fd; fd.export(fd.load('pair.fabric'), 'pair.xlsx');"
        "print({'PySide6', 'reportlab', 'openpyxl'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == "{'openpyxl'}"
