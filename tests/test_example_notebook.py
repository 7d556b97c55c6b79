import base64
import io

import nbformat
from harness import ROOT
from nbclient import NotebookClient
from PIL import Image

NOTEBOOK = ROOT / "examples" / "race-your-own-rule.ipynb"


def test_the_example_runs_and_shows_pictures_and_the_page(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    shown = [output.data for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output]
    pictures = [each for each in shown if "image/png" in each]
    links = [Image.open(io.BytesIO(base64.b64decode(each["image/png"]))).info["Description"] for each in pictures]
    assert "reaches the minimum" in pictures[0]["text/plain"]
    assert any("method=restarting" in link for link in links)
    assert "EmbeddedPage" in shown[-1]["text/html"]
    assert {path.name for path in tmp_path.iterdir()} == {"race.pdf", "race.gif", "race.py"}
