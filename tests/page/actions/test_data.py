import asyncio
from base64 import b64encode

import pytest

from descentlab.experiment.data import MOST_BYTES
from descentlab.page.actions import data as actions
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
    pick(visit, "id", "id")
    assert visit.experiment.columns == ("<i>hours</i>", "id")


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
