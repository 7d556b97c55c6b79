import io
import warnings

import numpy as np
import pytest
from click.testing import CliRunner
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image
from pypdf import PdfReader

import descentlab
from descentlab.hosts.cli import command
from descentlab.pictures.exports import fonts

TABLE = "时间,成绩\n1,52\n2,61\n4,70\n"


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    """The paths of the machine's fonts: none, to begin with."""
    paths = []
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: paths)
    monkeypatch.setattr(fonts.fontManager, "ttflist", [*fonts.fontManager.ttflist])
    fonts.fonts_for.cache_clear()
    yield paths
    fonts.fonts_for.cache_clear()


def font_of_black_squares(path, characters):
    painter = TTGlyphPen(None)
    painter.moveTo((50, 0))
    for corner in ((50, 800), (950, 800), (950, 0)):
        painter.lineTo(corner)
    painter.closePath()
    names, square = [".notdef", *(f"uni{ord(each):04X}" for each in characters)], painter.glyph()
    font = FontBuilder(1000)
    font.setupGlyphOrder(names)
    font.setupCharacterMap(dict(zip(map(ord, characters), names[1:], strict=True)))
    font.setupGlyf(dict.fromkeys(names, square))
    font.setupHorizontalMetrics(dict.fromkeys(names, (1000, 50)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Squares", "styleName": "Regular", "psName": "Squares"})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return str(path)


def test_with_no_font_for_a_name_the_user_is_told(tmp_path):
    run = descentlab.run(data=TABLE, steps=1)
    with pytest.warns(UserWarning, match="No installed font has “成绩时间”"):
        run.save(tmp_path / "a.png")
    done = CliRunner().invoke(command, ["export", "--data", TABLE, "--steps=1", "-o", str(tmp_path / "a.pdf")])
    assert "drawn as boxes" in done.stderr
    with warnings.catch_warnings(action="error"):
        assert "成绩" in run.save(tmp_path / "a.svg").read_text(encoding="utf-8")


def test_an_installed_font_that_has_the_name_is_used(installed, tmp_path, caplog):
    def ink_in_the_title():
        picture = Image.open(io.BytesIO(run.save(tmp_path / "a.png").read_bytes())).convert("L")
        return (np.asarray(picture)[:110] < 60).sum()

    run = descentlab.run(data=TABLE, steps=1)
    with pytest.warns(UserWarning, match="boxes"):
        boxes = ink_in_the_title()
    installed.append(font_of_black_squares(tmp_path / "squares.ttf", "时间成绩"))
    fonts.fonts_for.cache_clear()
    with warnings.catch_warnings(action="error"):
        assert ink_in_the_title() > boxes + 2000
        page = PdfReader(run.save(tmp_path / "a.pdf")).pages[0]
    assert any("Squares" in font.get_object()["/BaseFont"] for font in page["/Resources"]["/Font"].values())
    assert not caplog.records
