"""Each slip in a hand-written file gets the advice that mends it."""

import pytest

from descentlab.experiment.course.toml_files import Faults, read_table


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("title = Week 3", "straight quotes"),
        ("title = 3rd week", "quotes"),
        ("title = “Week 3”", "curled the quotes"),
        ("vs = [‘adam’]", "curled the quotes"),
        ("vs = [adam]", "straight quotes"),
        ('title = "Week 3\norder = 1', "Close the quotes"),
        ("title = 'Week 3\norder = 1", "never closed"),
        ('ask = """Where?\norder = 1', "never closed"),
        ('ask = "Is it "flat" here?"', "ends it early"),
        ("ask = 'Newton's step'", "ends it early"),
        (r'formula = "\sqrt{x}"', "backslash twice"),
        (r'ask = "C:\Users"', "backslash twice"),
        ('title = "a\x0cb"', "invisible character"),
        ('title = "A"\ntitle = "B"', "given twice"),
        ("settings = { eta = 1, eta = 2 }", "given twice"),
        ("[facts]\nL = 1\n[facts]\nmu = 1", "given twice"),
        ('[step]\nask = "A"\n[step]\nask = "B"', "[[step]], with two brackets"),
        ("[settings]\neta = 1\n[[step]]\n[settings]\neta = 2", "[step.settings]"),
        ("[[step]\nask = 1", "matching brackets"),
        ("[step 1]\nask = 1", "one word"),
        ("convex = True", "small letters"),
        ("settings = { standardize = yes }", "true or false"),
        ("title =\norder = 1", "value is missing"),
        ("eta = .5", "digit on both sides"),
        ("eta = 2.", "digit on both sides"),
        ("start = [1., 2]", "digit on both sides"),
        ("start = [−2, 1]", "hyphen"),
        ("eta = 0,05", "with a point"),
        ("start = -2, 1.5", "square brackets"),
        ("start = (-2, 1.5)", "square brackets"),
        ("start = [-2 1.5]", "commas between"),
        ("start = [-2, 1.5\norder = 1", "] at its end"),
        ("start = [-2, 1.5,\n", "] at its end"),
        ("eta = 1/L", '"1/L"'),
        ('settings = { method = "gd", eta = 1/L }', '"1/L"'),
        ('title = "A",\norder = 1', "line of its own"),
        ("eta = 0.1; steps = 3", "line of its own"),
        ("settings = {\n eta = 1 }", "takes one line"),
        ("settings = { eta = 1, }", "none after the last"),
        ("settings = { eta = 1 steps = 2 }", "commas between its keys"),
        ('title: "Week 3"', "key = value"),
        ("learning rate = 0.1", "no spaces"),
        ("η = 0.1", "plain letters"),
        ("// a comment", "# comment"),
        ("order = " + "9" * 5000, "too many digits"),
    ],
    ids=lambda text: text[:30],
)
def test_the_advice_fits_the_slip(tmp_path, text, said):
    (tmp_path / "a.toml").write_text(text + "\n", encoding="utf-8")
    with pytest.raises(Faults) as caught:
        read_table(tmp_path / "a.toml")
    assert said in caught.value.problems[0].reason
