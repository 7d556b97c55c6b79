"""What a notebook saves of the lab."""

import asyncio

import numpy as np
import pytest
from bokeh.document import Document

import descentlab
from descentlab.hosts.panel.published import without_rows
from descentlab.pictures.charts.chart import Dots

TABLE = {"hours": [4.0, 1.234567, 2.5], "score": [70.5, 52.25, 61.765432]}


@pytest.mark.parametrize(("surface", "slot"), [("line-fit", "chart:fit"), ("neural-net", "chart:model")])
def test_saved_dots_have_neither_the_rows_order_nor_their_last_digits(surface, slot):
    dispatcher = descentlab.show(surface=surface, data=TABLE, steps=5).dispatcher
    saved = without_rows(whole := dispatcher.whole_opening(), dispatcher.session)
    seen, true = (next(m for m in parts[slot].marks if isinstance(m, Dots)) for parts in (saved, whole))
    assert [*np.argsort(true.x)] == [1, 2, 0]
    assert 0 < np.abs(seen.x - np.sort(true.x)).max() <= 0.001


def test_rows_are_not_saved_but_reach_every_page_that_opens_with_a_kernel(monkeypatch):
    page = descentlab.show(descentlab.run(data=TABLE).link_with_rows).__panel__()
    page.get_root(Document())
    assert "1.234567" not in page.opening["text"]

    async def open_page():
        page.answer({"id": 1, "playhead": 0, "actions": [{"do": "look"}]})
        while "chart:fit" not in shown:
            await asyncio.sleep(0)

    monkeypatch.setattr(page.dispatcher, "_send", lambda parts: shown.update(parts))
    for _ in ("first", "reloaded"):
        shown = {}
        asyncio.run(asyncio.wait_for(open_page(), 30))
        assert "1.234567" in shown["linkWithRows"]
        assert "1.234567" in shown["html:data"]
