"""The runs as an animated GIF."""

import io
from collections.abc import Iterator

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba_array
from PIL import Image

from descentlab.pictures.charts.palette import THEMES
from descentlab.pictures.charts.thinning import LEAD, frame_steps
from descentlab.pictures.exports.figure import Drawing, house_style
from descentlab.pictures.exports.painter import Z_ORDERS
from descentlab.pictures.exports.subject import Subject

MOST_FRAMES = 64
_MOST_FRAMES_REDRAWN = 32  # of a view that is drawn afresh at every step, which takes far longer
_DPI = 96
_SECONDS_PER_GROWTH = 1.1  # in which the pace grows e-fold
_FIRST_PAUSE, _LAST_PAUSE = 0.6, 2.0


def gif(subject: Subject) -> bytes:
    steps = frame_steps(subject.last_step, _MOST_FRAMES_REDRAWN if subject.drawn.follows_playhead else MOST_FRAMES)
    seconds = np.append(_SECONDS_PER_GROWTH * np.diff(np.log(np.add(steps, LEAD))).clip(0.04), _LAST_PAUSE)
    seconds[0] += _FIRST_PAUSE
    with house_style(subject):
        pictures = _pictures(subject, [steps[-1], *steps])
        palette = _palette(next(pictures), subject.viewing.theme)
        first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    file = io.BytesIO()
    durations = [round(1000 * each, -1) for each in seconds]
    timing = {"duration": durations if rest else durations[0], "loop": 0}
    first.save(file, "GIF", save_all=True, append_images=rest, optimize=False, comment=subject.link, **timing)
    return file.getvalue()


def _pictures(subject: Subject, steps: list[int]) -> Iterator[Image.Image]:
    if not subject.drawn.follows_playhead:
        yield from _frames(Drawing(subject, subject.last_step), steps)
        return
    subjects = [subject.at(step) for step in steps]
    for step, each in zip(steps, subjects, strict=True):
        yield from _frames(Drawing(each, subject.last_step, subjects), [step])


def _frames(drawing: Drawing, steps: list[int]) -> Iterator[Image.Image]:
    """The ground and the axes are drawn once, and only the rest for each frame."""
    figure = drawing.figure
    figure.set_dpi(_DPI)
    on_top = [artist for panel in drawing.panels for artist in panel.still if artist.get_zorder() > Z_ORDERS["played"]]
    for artist in on_top:
        artist.set_animated(True)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()  # type: ignore[no-untyped-call]
    background = canvas.copy_from_bbox(figure.bbox)  # type: ignore[no-untyped-call]
    for step in steps:
        canvas.restore_region(background)  # type: ignore[no-untyped-call]
        moving = [*drawing.draw_at(step), drawing.count(step)]
        for artist in sorted(moving + on_top, key=lambda artist: artist.get_zorder()):
            figure.draw_artist(artist)
        yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]
        for artist in moving:
            artist.remove()


def _palette(fullest: Image.Image, theme: str) -> Image.Image:
    """One for all frames, so that nothing flickers. The theme's colours are in it however few pixels they cover."""
    exact = np.rint(255 * to_rgba_array(list(THEMES[theme].values()))[:, :3]).astype(int)
    palette = fullest.quantize(256 - len(exact), Image.Quantize.MEDIANCUT)
    found = np.reshape(palette.getpalette() or [], (-1, 3))
    # Pillow matches colours only to 6 bits, so a near-white in the palette would turn the paper grey.
    distinct = abs(found[:, None] - exact).max(axis=2).min(axis=1) > 8
    palette.putpalette(np.vstack([exact, found[distinct]]).ravel().tolist())
    return palette
