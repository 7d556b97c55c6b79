import asyncio
import json
from base64 import b64encode

import pytest

from descentlab.experiment.data import MOST_BYTES
from descentlab.page.actions import data as actions
from descentlab.page.actions.experiment import slide
from descentlab.page.data_parts import data_parts
from descentlab.page.visit import Visit
from descentlab.problems import BadInput

LARGE = "\n".join(["id,<i>hours</i>,score", *(f"{i},{i % 17},{i * i % 101}" for i in range(900)), "900,,1"]).encode()


def send(content, visit=None, link=None, ticket=1):
    visit = visit or Visit()
    for offset in range(0, len(content), 4000):
        actions.upload_piece(visit, offset, b64encode(content[offset : offset + 4000]).decode())
    asyncio.run(actions.upload(visit, "<b>mine</b>.csv", len(content), ticket, link))
    return visit


def pick(visit, feature, target):
    asyncio.run(actions.pick_columns(visit, feature, target))


def test_columns_are_picked_and_missing_rows_reported_with_names_as_text():
    visit = send(LARGE)
    assert (visit.experiment.surface, visit.experiment.place.sample.rows) == ("line-fit", 900)
    pick(visit, "<i>hours</i>", "score")
    assert visit.experiment.columns == ("<i>hours</i>", "score")
    parts = data_parts(visit)
    assert "1 of 901 rows was left out" in parts["html:data"]
    assert "<i>" not in parts["html:data"]
    assert "<b>mine" not in parts["html:data"]
    assert "not in it" in parts["linkCaveat"]


def test_a_link_reopens_with_its_table_and_columns():
    first = send(LARGE)
    pick(first, "score", "id")
    first.change({"eta": 1e-5, "start": "1,2"})
    second = Visit()
    second.open(first.link)
    assert second.problems
    send(LARGE, second, first.link)
    assert not second.problems
    assert second.link == first.link
    assert second.experiment.place.sample == first.experiment.place.sample


def test_even_a_small_table_stays_out_of_the_link():
    visit = send(b"hours,result\n1,no\n2,yes\n3,no\n")
    assert visit.experiment.surface == "logistic"
    assert "data=upload" in visit.link
    assert data_parts(visit)["linkCaveat"]


def test_taking_the_other_menus_column_swaps_them():
    visit = send(LARGE)
    pick(visit, "score", "score")
    assert visit.experiment.columns == ("score", "<i>hours</i>")


def test_other_columns_can_be_picked_when_the_first_two_are_refused():
    visit = send(b"age,hours,score\n20,1,52\nabout 30,2,55\n22,3,61\n24,4,60\n")
    assert "Line 3" in str(visit.problems[0])
    assert 'value="age"' in data_parts(visit)["html:data"]
    pick(visit, "hours", "")
    pick(visit, "hours", "score")
    assert not visit.problems
    assert visit.experiment.place.sample.v.tolist() == [52, 55, 61, 60]


def test_a_refused_table_displaces_the_one_in_use_only_once_it_is_mended():
    visit = send(b"age,hours,score\n20,1,52\nold,2,55\n22,3,61\n", send(LARGE), ticket=2)
    assert (visit.experiment.place.sample.rows, data_parts(visit)["uploadTicket"]) == (900, 1)
    pick(visit, "hours", "score")
    assert (visit.experiment.place.sample.rows, data_parts(visit)["uploadTicket"]) == (3, 2)


def test_the_upload_waits_in_the_menu_while_a_built_in_set_is_shown():
    visit = send(LARGE)
    visit.change({"data": "penguins"})
    assert "mine" in data_parts(visit)["html:data"]
    actions.fit_own(visit)
    assert visit.experiment.place.sample.rows == 900


def test_too_much_and_too_little_are_refused():
    visit = Visit()
    with pytest.raises(BadInput, match="10 MB"):
        actions.upload_piece(visit, MOST_BYTES, "YQ==")
    actions.upload_piece(visit, 0, "YQ==")
    with pytest.raises(BadInput, match="Only part"):
        asyncio.run(actions.upload(visit, "cut.csv", 2, 1))
    assert not visit.arriving


def test_an_upload_that_suits_only_the_other_fit_waits_for_it():
    visit = send(b"who,dose,cured\na,1.5,no\nb,2,yes\nc,3,no\n", send(LARGE), ticket=2)
    assert visit.experiment.place.sample.rows == 900
    visit.change({"standardize": True})
    visit.change({"surface": "logistic"})
    assert (visit.experiment.columns, data_parts(visit)["uploadTicket"]) == (("dose", "cured"), 2)
    visit.change({"surface": "line-fit"})
    assert visit.experiment.place.sample.rows == 900


def test_a_doubt_is_answered_and_the_link_remembers_the_answer():
    content = b"region,2023,2024\nnorth,3,6\nsouth,5,10\neast,8,16\n"
    visit = send(content)
    assert "Line 1 holds the names" in data_parts(visit)["html:data"]
    asyncio.run(actions.read_again(visit, {"header": "1"}))
    pick(visit, "2024", "2023")
    asyncio.run(actions.read_again(visit, {"skip": "3"}))
    assert (visit.problems, visit.experiment.place.sample.u.tolist()) == ([], [6, 16])
    assert send(content, link=visit.link).experiment.place.sample == visit.experiment.place.sample


def test_a_setting_that_spoils_the_table_leaves_the_fit_and_can_be_taken_back():
    visit = send(LARGE)
    asyncio.run(actions.read_again(visit, {"header": "none"}))
    assert "Line 1" in str(visit.problems[0])
    assert visit.experiment.place.sample.rows == 900
    asyncio.run(actions.read_again(visit, {"header": ""}))
    assert not visit.problems


def test_another_table_than_the_links_is_fitted_afresh():
    visit = send(b"a,b\n1,2\n2,5\n4,4\n", link=send(LARGE).link)
    assert (visit.problems, visit.experiment.columns) == ([], ("a", "b"))


def test_a_json_file_opens_as_an_experiment_whose_rows_stay_out_of_the_link():
    settings = {"surface": "line-fit", "data": "a,b~1,2~2,5~4,4", "eta": "0.03"}
    visit = send(json.dumps({"format": 1, "experiment": settings}).encode())
    assert (visit.experiment.runs[0].eta, visit.experiment.place.sample.v.tolist()) == (0.03, [2, 5, 4])
    assert "~" not in visit.link
    pick(visit, "b", "a")
    assert visit.experiment.place.sample.u.tolist() == [2, 5, 4]


def test_the_penalty_slider_reaches_zero_and_a_penalized_fit_says_so():
    visit = Visit()
    visit.open("?surface=logistic&l2=0.1")
    assert "best penalized fit" in data_parts(visit)["html:data"]
    slide(visit, "l2", 0)
    assert visit.experiment.l2 == 0
    assert "best penalized fit" not in data_parts(visit)["html:data"]
