"""What pandas makes of a table is fitted as meant, or gets a message that names the cause."""

import numpy as np
import pandas
import pytest

from descentlab.experiment.data import Doubt, Reading, choose, read
from descentlab.problems import BadInput


def people(seed=0, rows=40):
    rng = np.random.default_rng(seed)
    columns = {"bmi": rng.normal(25, 3, rows), "pulse": rng.normal(70, 9, rows), "dose": rng.uniform(0, 5, rows)}
    return pandas.DataFrame(columns).round(2)


def fit(source, columns=None, kind="line-fit"):
    return choose(read(source), kind, columns)


@pytest.mark.parametrize("sign", "$£")
def test_small_prices_among_tabs_are_asked_about(sign):
    text = f"paid\tprice\n{sign}10\t{sign}8,138\n{sign}25\t{sign}1,459\n"
    with pytest.raises(Doubt, match="could be a decimal or the whole number 8138") as raised:
        fit(text)
    answers = [choose(read(text, Reading(**each)), "line-fit").v.tolist() for each in raised.value.answers.values()]
    assert answers == [[8138, 1459], [8.138, 1.459]]


@pytest.mark.parametrize(
    "text", ["a\tb\n1\t$8,138\n2\t$12,500", "a\tb\n1\t$8,138\n2\t$710", "a\tb\n1.5\t$8,138", 'a,b\n1,"$8,138"']
)
def test_prices_are_whole_numbers_where_anything_bears_that_out(text):
    assert fit(text).v[0] == 8138


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("name", ["person", "Haus", "trial_run"])
def test_a_named_index_is_asked_about_after_a_filter_or_a_shuffle(seed, name):
    whole = people(seed).rename_axis(name)
    for frame in whole[whole.bmi > 25], whole.sample(frac=0.8, random_state=seed), whole.sort_values("dose"):
        assert fit(frame).u.tolist() == frame.bmi.tolist()
        for source in frame.to_csv(), frame.reset_index():
            with pytest.raises(BadInput, match=f"“{name}” may only number the rows.*2,3 without it"):
                fit(source)
            assert fit(source, "2,3").u.tolist() == frame.bmi.tolist()
            assert fit(source, "1,2").u.tolist() == frame.index.tolist()


def test_an_index_too_sparse_to_be_likely_gets_a_warning():
    frame = people(rows=400).rename_axis("person").iloc[[3, 90, 95, 210, 388]]
    assert "“person” may only number the rows" in fit(frame.to_csv()).what_was_read.warnings[0]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("age", [19, 20, 22, 25, 26, 30]),
        ("hours_studied", [1, 2, 4, 5, 8, 9]),
        ("Zeit (s)", [1, 2, 4, 5, 8, 9]),
        ("t", [0, 1, 2, 4, 8, 16]),
        ("Jahr", [2001, 2002, 2005, 2007, 2008, 2012]),
        ("fertilizer", [0, 5, 10, 15, 20, 25]),
        ("cylinders", [4, 4, 6, 6, 8, 12]),
        ("horsepower", [130, 95, 165, 150, 88, 97]),
    ],
)
def test_whole_measurements_are_fitted_without_a_word(name, values):
    frame = people(rows=6)
    frame.insert(0, name, values)
    sample = fit(frame.to_csv(index=False))
    assert (sample.u.tolist(), sample.what_was_read.warnings) == (values, ())


@pytest.mark.parametrize(
    ("variables", "corner", "count"),
    [(["bmi", "pulse", "dose"], "name", 5), (["hours", "score", "age"], "name", 3), (["p", "q", "r"], "Variable", 2)],
)
@pytest.mark.parametrize("kind", ["line-fit", "logistic"])
def test_a_transposed_table_with_real_names_is_asked_about(variables, corner, count, kind):
    names = ["Ann", "Bob", "Cy", "Di", "Ed"][:count]
    frame = people(rows=count).set_axis(variables, axis=1).set_axis(names).T.rename_axis(corner)
    for source in frame, frame.reset_index(), frame.to_csv(), frame.to_csv(sep="\t"):
        with pytest.raises(BadInput, match=r"may hold a variable.*Transpose"):
            fit(source, kind=kind)
        assert fit(source, "Ann,Bob").u.tolist() == frame.Ann.tolist()


@pytest.mark.parametrize("labels", [["Day 1", "Day 2", "Day 3"], ["Mark", "Ann", "Bob"], ["10%", "20%", "50%"]])
def test_labelled_observations_are_not_taken_for_variables_or_statistics(labels):
    frame = people(rows=3).set_axis(["bmi", "pulse", "iron"], axis=1).set_axis(labels)
    assert fit(frame).u.tolist() == fit(frame.to_csv()).u.tolist() == frame.bmi.tolist()


@pytest.mark.parametrize("columns", [None, "bmi,dose"])
@pytest.mark.parametrize("options", [{}, {"include": "all"}, {"percentiles": [0.025, 0.5]}])
def test_a_description_is_never_fitted(options, columns):
    summary = people().assign(group="a").describe(**options)
    forms = [summary, summary.reset_index(), summary.to_csv(), summary.to_string()]
    for source in forms + [summary.to_csv(index=False)] * (not options):
        with pytest.raises(BadInput, match=r"as from describe\(\)"):
            fit(source, columns)


def test_a_description_by_groups_is_fitted_only_when_columns_are_named():
    summary = people().groupby(np.arange(40) % 10).bmi.describe()
    with pytest.raises(BadInput, match="The columns are statistics"):
        fit(summary)
    assert fit(summary, "mean,std").v.tolist() == summary["std"].tolist()


def test_eight_observations_are_not_taken_for_a_description():
    for seed in range(100):
        frame = people(seed, 8).assign(bmi=lambda frame: frame.bmi.round())
        assert fit(frame).rows == fit(frame.sort_values("pulse")).rows == 8


def test_a_total_in_a_frames_index_is_found():
    means = people().assign(group=[*"aaabc"] * 8).pivot_table(index="group", margins=True)
    with pytest.raises(BadInput, match="Row 4 is marked “All”"):
        fit(means)


def test_an_index_that_is_wanted_as_a_column_is_explained():
    frame = people().set_index("bmi")
    for source, columns in (frame, "bmi,dose"), (frame.dose, None):
        with pytest.raises(BadInput, match=r"reset_index\(\)"):
            fit(source, columns)


def test_features_and_a_target_may_be_frames_series_or_lists():
    frame = people()
    features = frame[["bmi", "pulse"]]
    assert fit((features, frame.dose)).names == fit((features, frame[["dose"]])).names == ("bmi", "pulse", "dose")
    assert fit((frame.bmi, frame.dose)).names == ("bmi", "dose")
    for given in features, features.to_numpy(), features.to_numpy().tolist():
        sample = fit((given, frame.dose))
        assert (sample.features.T.tolist(), sample.v.tolist()) == (features.to_numpy().tolist(), frame.dose.tolist())
    with pytest.raises(BadInput, match="y must be one column, and it has 2"):
        fit((frame.dose, features))


def test_series_whose_rows_are_in_different_orders_are_not_paired():
    frame = people()
    for source in (frame.bmi, frame.dose.sort_values()), {"u": frame.bmi, "v": frame.dose.sort_values()}:
        with pytest.raises(BadInput, match="same index in different orders"):
            fit(source)
