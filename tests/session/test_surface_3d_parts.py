from descentlab.pictures.charts.packing import pack
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.scheduler import Pace
from descentlab.session.session import Session


def test_the_mesh_travels_only_when_opened_and_only_once(monkeypatch):
    monkeypatch.setattr("descentlab.session.dispatcher.Pace", lambda: Pace(at_once_seconds=60))
    sent = []
    dispatcher = Dispatcher(Session(), sent.append)

    def news(**values):
        dispatcher.answer({"id": 1, "playhead": 0, "actions": [{"do": "change", "values": values}]})
        pack(sent[-1])
        return {name for name, part in sent[-1].items() if name.startswith("relief") and part}

    assert news(surface="bowl") == set()
    assert news(relief=True) == {"relief", "reliefMesh"}
    assert news(eta=0.3) == {"relief"}
    assert news(surface="saddle") == {"relief", "reliefMesh"}
    assert news(relief=False) == set()
    assert news(relief=True) == {"relief"}
