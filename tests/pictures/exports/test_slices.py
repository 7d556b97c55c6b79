"""A slice in the exports that have pages or frames."""

import numpy as np
from PIL import Image
from pypdf import PdfReader

import descentlab
from descentlab.pictures.exports.animation import _palette


def test_a_pdf_says_that_it_is_a_slice(tmp_path):
    descentlab.run(surface="neural-net", hidden=2, steps=20).save(tmp_path / "net.pdf")
    assert "A slice of 9 variables" in PdfReader(tmp_path / "net.pdf").pages[0].extract_text()


def test_a_gif_has_a_frame_for_each_step_on_the_slice(tmp_path):
    descentlab.run(surface="spectrum", steps=3).save(tmp_path / "slice.gif")
    with Image.open(tmp_path / "slice.gif") as gif:
        assert gif.n_frames == 4


def test_pale_shading_does_not_tint_a_gifs_paper():
    for pale in (255, 253, 248), (247, 252, 252):
        picture = Image.fromarray(np.array([[(255, 255, 255), pale]], np.uint8))
        drawn = picture.quantize(palette=_palette(picture, "light"), dither=Image.Dither.NONE)
        assert drawn.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
