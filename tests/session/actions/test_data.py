import asyncio
import json
from base64 import b64encode

import pytest

from descentlab.experiment.data import MOST_BYTES
from descentlab.problems import BadInput
from descentlab.session.actions import data as actions
from descentlab.session.actions.experiment import slide
from descentlab.session.parts.data import data_parts
from descentlab.session.session import Session

LARGE = "\n".join(["id,<i>hours</i>,score", *(f"{i},{i % 17},{i * i % 101}" for i in range(900)), "900,,1"]).encode()


def send(content, session=None, link=None, ticket=1):
    session = session or Session()
    for offset in range(0, len(content), 4000):
        actions.upload_piece(session, offset, b64encode(content[offset : offset + 4000]).decode())
    asyncio.run(actions.upload(session, "<b>mine</b>.csv", len(content), ticket, link))
    return session


def pick(session, feature, target):
    asyncio.run(actions.pick_columns(session, feature, target))


def test_columns_are_picked_and_missing_rows_reported_with_names_as_text():
    session = send(LARGE)
    assert (session.experiment.surface, session.experiment.loaded.sample.rows) == ("line-fit", 900)
    pick(session, "<i>hours</i>", "score")
    assert session.experiment.columns == ("<i>hours</i>", "score")
    parts = data_parts(session)
    assert "1 of 901 rows was left out" in parts["html:data"]
    assert "<i>" not in parts["html:data"]
    assert "<b>mine" not in parts["html:data"]
    assert "not in it" in parts["linkCaveat"]


def test_a_link_reopens_with_its_table_and_columns():
    first = send(LARGE)
    pick(first, "score", "id")
    first.change({"eta": 1e-5, "start": "1,2"})
    second = Session()
    second.open(first.link)
    assert second.problems
    send(LARGE, second, first.link)
    assert not second.problems
    assert second.link == first.link
    assert second.experiment.loaded.sample == first.experiment.loaded.sample


def test_even_a_small_table_stays_out_of_the_link():
    session = send(b"hours,result\n1,no\n2,yes\n3,no\n")
    assert session.experiment.surface == "logistic"
    assert "data=upload" in session.link
    assert data_parts(session)["linkCaveat"]


def test_taking_the_other_menus_column_swaps_them():
    session = send(LARGE)
    pick(session, "score", "score")
    assert session.experiment.columns == ("score", "<i>hours</i>")


def test_other_columns_can_be_picked_when_the_first_two_are_refused():
    session = send(b"age,hours,score\n20,1,52\nabout 30,2,55\n22,3,61\n24,4,60\n")
    assert "Line 3" in str(session.problems[0])
    assert 'value="age"' in data_parts(session)["html:data"]
    pick(session, "hours", "")
    pick(session, "hours", "score")
    assert not session.problems
    assert session.experiment.loaded.sample.v.tolist() == [52, 55, 61, 60]


def test_a_refused_table_displaces_the_one_in_use_only_once_it_is_mended():
    session = send(b"age,hours,score\n20,1,52\nold,2,55\n22,3,61\n", send(LARGE), ticket=2)
    assert (session.experiment.loaded.sample.rows, data_parts(session)["uploadTicket"]) == (900, 1)
    pick(session, "hours", "score")
    assert (session.experiment.loaded.sample.rows, data_parts(session)["uploadTicket"]) == (3, 2)


def test_the_upload_waits_in_the_menu_while_a_built_in_set_is_shown():
    session = send(LARGE)
    session.change({"data": "penguins"})
    assert "mine" in data_parts(session)["html:data"]
    actions.fit_own(session)
    assert session.experiment.loaded.sample.rows == 900


def test_too_much_and_too_little_are_refused():
    session = Session()
    with pytest.raises(BadInput, match="10 MB"):
        actions.upload_piece(session, MOST_BYTES, "YQ==")
    actions.upload_piece(session, 0, "YQ==")
    with pytest.raises(BadInput, match="Only part"):
        asyncio.run(actions.upload(session, "cut.csv", 2, 1))
    assert not session.arriving


def test_an_upload_that_suits_only_the_other_fit_waits_for_it():
    session = send(b"who,dose,cured\na,1.5,no\nb,2,yes\nc,3,no\n", send(LARGE), ticket=2)
    assert session.experiment.loaded.sample.rows == 900
    session.change({"standardize": True})
    session.change({"surface": "logistic"})
    assert (session.experiment.columns, data_parts(session)["uploadTicket"]) == (("dose", "cured"), 2)
    session.change({"surface": "line-fit"})
    assert session.experiment.loaded.sample.rows == 900


def test_a_doubt_is_answered_and_the_link_remembers_the_answer():
    content = b"region,2023,2024\nnorth,3,6\nsouth,5,10\neast,8,16\n"
    session = send(content)
    assert "Line 1 holds the names" in data_parts(session)["html:data"]
    asyncio.run(actions.read_again(session, {"header": "1"}))
    pick(session, "2024", "2023")
    asyncio.run(actions.read_again(session, {"skip": "3"}))
    assert (session.problems, session.experiment.loaded.sample.u.tolist()) == ([], [6, 16])
    assert send(content, link=session.link).experiment.loaded.sample == session.experiment.loaded.sample


def test_a_setting_that_spoils_the_table_leaves_the_fit_and_can_be_taken_back():
    session = send(LARGE)
    asyncio.run(actions.read_again(session, {"header": "none"}))
    assert "Line 1" in str(session.problems[0])
    assert session.experiment.loaded.sample.rows == 900
    asyncio.run(actions.read_again(session, {"header": ""}))
    assert not session.problems


def test_another_table_than_the_links_is_fitted_afresh():
    session = send(b"a,b\n1,2\n2,5\n4,4\n", link=send(LARGE).link)
    assert (session.problems, session.experiment.columns) == ([], ("a", "b"))


def test_a_json_file_opens_as_an_experiment_whose_rows_stay_out_of_the_link():
    settings = {"surface": "line-fit", "data": "a,b~1,2~2,5~4,4", "eta": "0.03"}
    session = send(json.dumps({"format": 1, "experiment": settings}).encode())
    assert (session.experiment.runs[0].eta, session.experiment.loaded.sample.v.tolist()) == (0.03, [2, 5, 4])
    assert "~" not in session.link
    pick(session, "b", "a")
    assert session.experiment.loaded.sample.u.tolist() == [2, 5, 4]


def test_the_penalty_slider_reaches_zero_and_a_penalized_fit_says_so():
    session = Session()
    session.open("?surface=logistic&l2=0.1")
    assert "best penalized fit" in data_parts(session)["html:data"]
    slide(session, "l2", 0)
    assert session.experiment.l2 == 0
    assert "best penalized fit" not in data_parts(session)["html:data"]
