import re

import pytest
from sessions import opened

from descentlab.experiment.catalogue import catalogue
from descentlab.session.actions.keys import cycle, nudge_eta
from descentlab.session.parts.controls import control_parts


def keys_of(link):
    named = re.findall(r'data-key="([^"]+)"', control_parts(opened(link))["html:keys"])
    return [key for names in named for key in names.split("|")]


def test_surfaces_come_round_in_the_order_of_the_menu():
    session, met = opened("?formula=x^2"), []
    for _ in range(len(catalogue()) + 1):
        cycle(session, "surface")
        met.append(session.experiment.surface)
    assert met == [*catalogue(), met[0]]
    cycle(session, "surface", -1)
    assert session.experiment.surface == met[-2]


def test_the_next_method_goes_to_the_selected_run():
    session = opened("?method=adam&vs=gd")
    cycle(session, "run")
    cycle(session, "method")
    assert [run.method.name for run in session.experiment.runs] == ["adam", "momentum"]


def test_eta_stops_at_round_values_and_landmarks_and_retraces_them():
    session, met = opened("?surface=ellipse&eta=0.1"), []
    for by in [1] * 6 + [-1] * 6:
        nudge_eta(session, by)
        met.append(session.experiment.recipe().eta)
    up = [1 / 9, 0.12, 0.15, 0.2, 2 / 9, 0.25]
    assert met == pytest.approx([*up, *up[-2::-1], 0.1])


@pytest.mark.parametrize("link", ["?surface=bowl&eta=50", "?method=exact"])
def test_eta_stays_when_it_is_past_the_slider_or_unused(link):
    session = opened(link)
    before = session.link
    nudge_eta(session, 1)
    assert (session.link, session.problems) == (before, [])


def test_no_key_has_two_meanings():
    keys = keys_of("?present=true&relief=true")
    assert "PageDown" in keys
    assert len(keys) == len(set(keys))


def test_keys_that_scroll_are_left_alone_until_presenting():
    assert not {"PageDown", "ArrowDown", "Escape"} & {*keys_of("")}


def test_a_hidden_control_takes_its_keys_with_it():
    assert {"]", "s", "m"} & {*keys_of("?hide=controls,-eta")} == {"]"}
    assert keys_of("?hide=keys") == []
