import errno

import pytest

from fabricdesigner import FabricError
from fabricdesigner.basics import files
from fabricdesigner.basics.files import read_text, unreserved
from fabricdesigner.basics.notes import FabricWarning

WESTERN = ["Zürich", "São Paulo", "Salle n°2", "Hall “A” – east", "1200,00 €", "£12", "Þórshöfn"]
OTHER = ["✓", "a→b", "Ω", "\u200bx", "Москва", "机柜A", "🚀"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.filterwarnings("ignore:.*is not Unicode")
@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("rows", [1, 30])
def test_text_comes_back_as_it_was_saved(tmp_path, encoding, rows):
    path = tmp_path / "saved.csv"
    for word in WESTERN + OTHER * (encoding in UNICODE):
        for text in ("Cable ID,Pulled\n" + f"C000001,{word}\n" * rows, f"# {word}\n", word):
            path.write_text(text, encoding, newline="\r\n")
            assert read_text(path) == text


def test_a_file_cannot_choose_its_encoding_by_what_it_says(tmp_path):
    (tmp_path / "a.toml").write_text('# encoding: cp1252\nname = "Zürich"', "utf-8")
    assert read_text(tmp_path / "a.toml").endswith('"Zürich"')


@pytest.mark.parametrize("data", [b"PK\x03\x04\0\0", b"\x81\x8d", "Rack".encode("utf-16-le")])
def test_other_bytes_are_refused_with_a_remedy(tmp_path, data):
    (tmp_path / "odd.csv").write_bytes(data)
    with pytest.raises(FabricError, match=r"odd\.csv: is not a text file.*save it as UTF-8"):
        read_text(tmp_path / "odd.csv")


def test_an_assumed_code_page_is_named_in_a_note(tmp_path):
    (tmp_path / "a.toml").write_text('name = "Москва"', "cp1251")
    with pytest.warns(
        FabricWarning, match=r"a\.toml is not Unicode.*Windows-1252.*'Ìîñêâà'.*UTF-8"
    ):
        read_text(tmp_path / "a.toml")


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("text", ["", "plain", "Zürich ✓"])
def test_unicode_needs_no_note(tmp_path, recwarn, encoding, text):
    (tmp_path / "a.csv").write_text(text, encoding)
    read_text(tmp_path / "a.csv")
    assert not recwarn.list


@pytest.mark.parametrize("same_disk", [True, False])
def test_a_full_temporary_folder_is_told_from_a_full_disk(tmp_path, monkeypatch, same_disk):
    monkeypatch.setattr(files, "_disk_of", lambda folder: same_disk or folder == tmp_path)
    cause = "no space left" if same_disk else "the temporary folder .* is full"
    with pytest.raises(FabricError, match=cause), files.replacing([tmp_path / "a.xlsx"]):
        raise OSError(errno.ENOSPC, "No space left on device")


def test_only_the_names_of_windows_devices_are_changed():
    names = ["CON", "nul.a", "Com1", "lpt²", "aux .b", "console", "com10", "a.con"]
    expected = ["CON_", "nul_.a", "Com1_", "lpt²_", "aux_ .b", *names[-3:]]
    assert list(map(unreserved, names)) == expected
