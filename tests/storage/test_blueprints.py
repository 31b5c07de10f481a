import pytest

from fabricdesigner import FabricError, generate, read_blueprint

CLEAN = """name = "Café pod"
[nodes]
model = "dgx-h100"
count = 16
[network.compute]
switch = "qm9700"
topology = "rail-optimized"
oversubscription = 1.5
[cabling]
media = ["dac", "mm"]
"""


def read(tmp_path, text, *settings, **options):
    (tmp_path / "pod.toml").write_text(text, **{"encoding": "utf-8"} | options)
    return read_blueprint(tmp_path / "pod.toml", settings)


@pytest.mark.parametrize(
    ("old", "new", "options"),
    [
        ("", "", {"encoding": "utf-8-sig", "newline": "\r\n"}),
        ("", "", {"encoding": "utf-16"}),
        ("", "", {"encoding": "cp1252", "newline": "\r"}),
        ('"qm9700"', "“qm9700”", {}),
        ("count = 16", "Count\xa0= '16'", {}),
        ("count = 16", "count = 16.0", {}),
        ("[nodes]", "[Nodes]", {}),
        ("1.5", '"1,5"', {}),
        ("1.5", '"3:2"', {}),
        ("rail-optimized", "Rail Optimized", {}),
        ('["dac", "mm"]', '"DAC, MM"', {}),
    ],
)
def test_a_blueprint_as_people_type_and_save_it_reads_like_a_clean_one(tmp_path, old, new, options):
    assert read(tmp_path, CLEAN.replace(old, new), **options) == read(tmp_path, CLEAN)


def test_models_are_found_however_they_are_spelt(tmp_path):
    loose = generate(
        read(tmp_path, CLEAN.replace("dgx-h100", "DGX H100").replace("qm9700", "QM9700"))
    )
    assert loose.links == generate(read(tmp_path, CLEAN)).links


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("count", "cuont", "nodes.cuont: unknown key; did you mean 'count'?"),
        (
            "network.compute",
            "network.compte",
            "network.compte: unknown key; did you mean 'compute'?",
        ),
        ("16", "0", "nodes.count: must be a whole number, at least 1 and at most 1,000,000, not 0"),
        ("16", "true", "nodes.count: must be a whole number"),
        ("16", '"1,200"', "nodes.count: must be a whole number"),
        ("1.5", "nan", "network.compute.oversubscription: must be a number"),
        ("count = 16", "", "nodes.count: is required"),
        ('"mm"', '"fibre"', "cabling.media[2]: 'fibre' is not allowed here"),
        (
            '"qm9700"',
            "qm9700",
            "line 6, column 10: invalid value in 'switch = qm9700'; put text in double quotes",
        ),
        ("[network.compute]", "[[network.compute]]", "network.compute: must be a table"),
    ],
)
def test_an_error_names_the_file_the_key_and_the_cause(tmp_path, old, new, message):
    with pytest.raises(FabricError) as refusal:
        read(tmp_path, CLEAN.replace(old, new))
    assert str(refusal.value).startswith(f"{tmp_path / 'pod.toml'}: {message}")


def test_settings_change_add_and_remove_keys(tmp_path):
    blueprint = read(
        tmp_path,
        CLEAN,
        "nodes.count=64",
        "network.storage.switch=sn5600",
        "network.compute.oversubscription=",
        "name=2027.10",
        "cabling.media=[sm]",
    )
    assert (
        blueprint.nodes.count,
        blueprint.network.storage.switch,
        blueprint.network.compute.oversubscription,
    ) == (64, "sn5600", None)
    assert (blueprint.name, blueprint.cabling.media) == ("2027.10", ("sm",))


def test_a_blueprint_with_no_name_takes_its_file_s(tmp_path):
    assert read(tmp_path, CLEAN.partition("\n")[2]).name == "pod"
