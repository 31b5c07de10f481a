from fabricdesigner.basics.words import counted, hall_named, listed, natural


def test_ports_sort_as_people_expect():
    ports = ["1/2", "1/10", "1/49", "1/49/1", "1/50", "swp2s1", "swp10s0"]
    assert sorted(set(ports), key=natural) == ports


def test_counts_and_lists_read_as_english():
    assert [counted(1, "leaf"), counted(1024, "leaf"), counted(2, "spine group")] == [
        "1 leaf",
        "1,024 leaves",
        "2 spine groups",
    ]
    assert [listed(list("abc")), listed(list("abcdef"), 2)] == ["a, b and c", "a, b and 4 more"]


def test_a_hall_is_called_a_hall_only_once():
    names = [hall_named(name) for name in ("DH2", "Hall 1", "Data hall B", "Marshall")]
    assert names == ["hall DH2", "Hall 1", "Data hall B", "hall Marshall"]
