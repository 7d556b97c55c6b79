"""Theory is off until it is asked for, and a link reopens as it looked."""

import json
import re

import pytest

import descentlab
from descentlab.experiment.storage.saved import read_saved
from descentlab.session.actions.experiment import undo
from descentlab.session.parts.controls import control_parts
from descentlab.session.parts.pictures import picture_parts
from descentlab.session.session import Session


def opened(link, **instead):
    session = Session()
    session.open(link, **instead)
    assert not session.problems
    return session


@pytest.mark.parametrize(
    ("link", "theory"),
    [
        ("", False),
        ("?surface=ellipse", False),
        ("?v=2&view=table", False),
        ("?theory=true", True),
        ("?view=maps", True),
        ("?view=holds&theory=false", True),
        ("?v=1&surface=ellipse", True),
        ("?v=1&theory=false", False),
        ("?lesson=saddle", True),
        ("?lesson=saddle&theory=false", False),
    ],
)
def test_an_address_settles_theory_and_the_pages_link_keeps_it_either_way(link, theory):
    session = opened(link)
    assert session.viewing.theory is opened(session.link).viewing.theory is theory
    session.change({"theory": not theory})
    assert opened(session.link).viewing.theory is descentlab.run(session.link).viewing.theory is (not theory)


@pytest.mark.parametrize(("stored", "before", "after"), [(1, False, True), (2, False, False), (2, True, True)])
def test_only_an_old_file_switches_theory(stored, before, after):
    session = opened(f"?theory={before}")
    session.open("", **read_saved(json.dumps({"format": stored, "experiment": {"surface": "ellipse"}})))
    assert session.viewing.theory is after


def test_a_theory_tab_is_never_open_with_theory_off():
    session = opened("?view=maps")
    session.change({"theory": False})
    assert session.viewing.view == "loss"
    session.change({"view": "table"})
    assert not session.viewing.theory
    session.change({"view": "noise"})
    assert session.viewing.theory

    session.record()
    session.change({"view": "loss", "eta": 0.5})
    session.record()
    session.change({"theory": False})
    undo(session)
    assert (session.viewing.view, session.viewing.theory) == ("noise", True)


def test_python_keeps_theory():
    assert descentlab.run().viewing.theory
    assert descentlab.show().theory


@pytest.mark.parametrize("query", ["", "surface=ellipse&vs=momentum", "surface=parabola", "method=sgd&view=table"])
def test_the_words_of_theory_come_only_with_it(query):
    def words(theory):
        session = opened(f"?{query}&theory={theory}")
        parts = control_parts(session)
        for more in picture_parts(session):
            parts |= more if isinstance(more, dict) else {}
        regions = ("verdict", "notes", "tabs", "options", "more", "results")
        return re.sub("<[^>]*>", " ", " ".join(parts[f"html:{name}"] for name in regions))

    technical = r"f\*|μ|κ|\bPL\b|\bL\b|[Cc]ertificate|[Gg]uarantee|promised|convex|Maps"
    assert re.findall(technical, words(True))
    assert re.findall(technical, words(False)) == []
