import re

import pytest

from descentlab.experiment.places import catalogue
from descentlab.page.actions.room import cycle, nudge_eta
from descentlab.page.parts import control_parts
from descentlab.page.visit import Visit


def opened(link):
    visit = Visit()
    visit.open(link)
    assert not visit.problems
    return visit


def keys_of(link):
    named = re.findall(r'data-key="([^"]+)"', control_parts(opened(link))["html:keys"])
    return [key for names in named for key in names.split("|")]


def test_surfaces_come_round_in_the_order_of_the_menu():
    visit, met = opened("?formula=x^2"), []
    for _ in range(len(catalogue()) + 1):
        cycle(visit, "surface")
        met.append(visit.experiment.surface)
    assert met == [*catalogue(), met[0]]
    cycle(visit, "surface", -1)
    assert visit.experiment.surface == met[-2]


def test_the_next_method_goes_to_the_selected_run():
    visit = opened("?method=adam&vs=gd")
    cycle(visit, "run")
    cycle(visit, "method")
    assert [run.method.name for run in visit.experiment.runs] == ["adam", "momentum"]


def test_eta_stops_at_round_values_and_landmarks_and_retraces_them():
    visit, met = opened("?surface=ellipse&eta=0.1"), []
    for by in [1] * 6 + [-1] * 6:
        nudge_eta(visit, by)
        met.append(visit.experiment.recipe().eta)
    up = [1 / 9, 0.12, 0.15, 0.2, 2 / 9, 0.25]
    assert met == pytest.approx([*up, *up[-2::-1], 0.1])


@pytest.mark.parametrize("link", ["?surface=bowl&eta=50", "?method=exact"])
def test_eta_stays_when_it_is_past_the_slider_or_unused(link):
    visit = opened(link)
    before = visit.link
    nudge_eta(visit, 1)
    assert (visit.link, visit.problems) == (before, [])


def test_no_key_has_two_meanings():
    keys = keys_of("?present=true&relief=true")
    assert "PageDown" in keys
    assert len(keys) == len(set(keys))


def test_keys_that_scroll_are_left_alone_until_presenting():
    assert not {"PageDown", "ArrowDown", "Escape"} & {*keys_of("")}


def test_a_hidden_control_takes_its_keys_with_it():
    assert {"]", "s", "m"} & {*keys_of("?hide=controls,-eta")} == {"]"}
    assert keys_of("?hide=keys") == []
