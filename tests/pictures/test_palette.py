from itertools import combinations

import pytest
from coloraide import Color

from descentlab.experiment.settings.declarations import MOST_RUNS
from descentlab.pictures.charts.palette import DASHES, THEMES, run_color

RUNS = [run_color(index) for index in range(MOST_RUNS)]
NOTICEABLE = 0.02  # a just noticeable difference in Oklab, as CSS Color 4 takes it
each_theme = pytest.mark.parametrize("colors", THEMES.values(), ids=THEMES)


@each_theme
@pytest.mark.parametrize("blindness", [None, "protan", "deutan", "tritan"])
@pytest.mark.parametrize(("count", "times"), [(4, 5), (MOST_RUNS, 4)])
def test_runs_stay_apart_under_colour_blindness(colors, blindness, count, times):
    seen = {role: Color(colors[role]) for role in RUNS[:count]}
    if blindness:
        seen = {role: color.filter(blindness).clip("srgb") for role, color in seen.items()}
    for first, second in combinations(seen, 2):
        assert seen[first].delta_e(seen[second], method="ok") >= times * NOTICEABLE, (first, second)


@each_theme
@pytest.mark.parametrize(
    ("backgrounds", "texts"),
    [
        (["paper", "wash"], ["ink", "muted", "good", "bad", *RUNS]),
        (["good-wash"], ["ink", "good"]),
        (["bad-wash"], ["ink", "bad"]),
    ],
)
def test_text_has_the_contrast_that_wcag_asks(colors, backgrounds, texts):
    for background in backgrounds:
        for text in texts:
            assert Color(colors[text]).contrast(colors[background], method="wcag21") >= 4.5, (text, background)


def test_every_run_has_its_own_dash():
    assert len(set(DASHES)) == MOST_RUNS
