from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from descentlab.experiment.data import built_in_names, choose, from_link, is_carried, read
from descentlab.experiment.data.links import to_link
from descentlab.problems import BadInput

floats = st.floats(1e-20, 1e20) | st.floats(-1e20, -1e-20) | st.just(0.0)
words = st.text(min_size=1, max_size=6).filter(lambda word: word == word.strip())


def test_a_carried_table_is_readable_and_keeps_its_missing_rows():
    sample = choose(read("hours;score\n1;52\n;3\n2,5;61"), "line-fit")
    assert to_link(sample) == "hours,score~1,52~2.5,61~,"
    assert choose(from_link(to_link(sample)), "line-fit") == sample
    assert not any(map(is_carried, built_in_names()))


@given(st.lists(st.tuples(floats, floats), min_size=3, max_size=20))
def test_floats_survive_exactly(rows):
    sample = choose(from_link(to_link(choose(read(rows), "line-fit"))), "line-fit")
    assert list(zip(sample.u, sample.v, strict=True)) == rows


@given(st.lists(words | st.sampled_from(["a,b", "~", "%2C", "+", "1.0", "NA"]), min_size=2, max_size=2, unique=True))
def test_names_and_labels_survive_exactly(pair):
    sample = choose(read({pair[0]: [1, 2], pair[1]: pair}), "logistic")
    assert set(sample.labels) == set(pair)
    assert choose(from_link(to_link(sample)), "logistic") == sample


def test_the_length_limit():
    assert to_link(choose(read((range(500), range(500))), "line-fit")) is None
    with pytest.raises(BadInput, match="2,500"):
        from_link("a,b" + "~1,2" * 1000)


def test_a_link_never_reads_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text("x,y\n1,2\n")
    for value in "mine.csv", "mine", str(tmp_path / "mine.csv"), "../data/penguins", "penguins.csv":
        with pytest.raises(BadInput, match="no built-in set"):
            from_link(value)


@given(st.text("ab1,,~~%2C\n", max_size=20))
def test_any_value_gives_a_table_or_bad_input(value):
    with suppress(BadInput):
        assert from_link(value).rows == value.count("~")
