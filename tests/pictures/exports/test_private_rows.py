"""A user's rows are in a picture's or a replay's bytes only if they ask."""

import base64
import json
import re

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

import descentlab

TABLE = {"hours": [4.7319, 1.2583, 9.0467], "score": [83.1947, 52.6071, 71.3829]}
CELLS = [str(cell).encode() for column in TABLE.values() for cell in column]
IN_A_LINK = "?surface=line-fit&data=hours,score~" + "~".join(f"{u},{v}" for u, v in zip(*TABLE.values(), strict=True))


def readable(path):
    """The bytes, and the metadata that may be encoded in them."""
    about = (
        PdfReader(path).metadata if path.suffix == ".pdf" else Image.open(path).info if path.suffix == ".png" else ""
    )
    return path.read_bytes() + str(about).encode()


def dots_in(replay):
    packed = json.loads(re.search(r'id="packed">(.*?)</script>', replay.read_text(encoding="utf-8"))[1])
    block, shape = base64.b64decode(packed["block"]), json.loads(packed["text"])["charts"][1]["shapes"][0]
    return np.frombuffer(block, float, shape["x"]["length"], shape["x"]["offset"])


@pytest.mark.parametrize("kind", ["png", "pdf", "svg", "gif", "html"])
def test_rows_are_attached_only_when_asked_for(kind, tmp_path):
    path = tmp_path / f"a.{kind}"
    for run in (descentlab.run(data=TABLE, steps=1), descentlab.run(IN_A_LINK, steps=1)):
        content = readable(run.save(path))
        assert b"data=upload" in content
        assert not [cell for cell in CELLS if cell in content]
    content = readable(run.save(path, rows=True))
    assert all(cell in content for cell in CELLS)


def test_the_csv_of_the_steps_never_holds_the_rows(tmp_path):
    content = descentlab.run(IN_A_LINK, steps=1).save(tmp_path / "a.csv", rows=True).read_bytes()
    assert not [cell for cell in CELLS if cell in content]


def test_attached_rows_make_the_same_run(tmp_path):
    run = descentlab.run(data="hours,score\n1,52\n2,61\n3,0\n4,70\n", skip=4, steps=3)
    link = Image.open(run.save(tmp_path / "a.png", rows=True)).info["Description"]
    assert np.array_equal(descentlab.run(link).path, run.path)


def test_a_replays_dots_hold_neither_the_rows_last_digits_nor_their_order(tmp_path):
    def middle(shares):
        low, between, high = np.sort(shares)
        return 1.2583 + (between - low) / (high - low) * (9.0467 - 1.2583)

    run = descentlab.run(data=TABLE, steps=1)
    seen, attached = (dots_in(run.save(tmp_path / "a.html", rows=rows)) for rows in (False, True))
    assert middle(attached) == pytest.approx(4.7319, abs=1e-9)
    assert 1e-4 < abs(middle(seen) - 4.7319) < 0.03
    assert list(seen) == sorted(seen)


def test_rows_that_a_link_has_no_room_for_are_said_to_be_left_out(tmp_path):
    u = np.random.default_rng(0).normal(size=400)
    with pytest.warns(UserWarning, match="too large for a link"):
        descentlab.run(data=(u, u**3), steps=1).save(tmp_path / "a.html", rows=True)
