"""Record the README's animation from the real page. Run: python tests/benchmarks/record_readme.py

The page's clock is moved by hand between screenshots, so the animation is smooth however slow the machine is.
"""

import io
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from harness import ROOT, SETTLED, free_port, lab_serve, launch_chromium, serving

OUTPUT = ROOT / "docs" / "page.gif"
LARGEST = 1_500_000  # bytes
FRAME_MS = 80
POINTER = ((0, 0), (0, 21), (5, 17), (9, 25), (13, 23), (9, 15), (15, 15))


class Recording:
    def __init__(self, page):
        self.page, self.frames, self.durations, self.pointer = page, [], [], (700, 420)

    def frame(self, duration=FRAME_MS):
        """With a pointer drawn in, since a screenshot has none."""
        image = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        x, y = self.pointer
        ImageDraw.Draw(image).polygon([(x + dx, y + dy) for dx, dy in POINTER], fill="black", outline="white")
        self.frames.append(image)
        self.durations.append(duration)

    def settle(self):
        self.page.clock.run_for(20)
        for _ in range(3000):
            if self.page.locator(SETTLED).count():
                return
            self.page.wait_for_timeout(30)
            self.page.clock.run_for(2)
        raise TimeoutError("The page did not answer.")

    def move(self, target, across=0.5, down=0.5):
        box, (x, y) = target.bounding_box(), self.pointer
        to_x, to_y = box["x"] + across * box["width"], box["y"] + down * box["height"]
        for share in (0.15, 0.5, 0.85, 1):
            self.pointer = x + share * (to_x - x), y + share * (to_y - y)
            self.frame(FRAME_MS if share < 1 else 300)

    def click(self, target, *place):
        self.move(target, *place)
        self.page.mouse.click(*self.pointer)
        self.page.mouse.move(0, 0)  # or an explanation would open over the picture
        self.settle()

    def choose(self, menu, value):
        self.move(menu)
        menu.select_option(value)
        self.settle()

    def type(self, box, text):
        self.move(box)
        box.fill(text)
        box.press("Enter")
        self.settle()

    def play(self, frames, speed=1, duration=FRAME_MS):
        """Record so many frames, and then rest on the last step."""
        for _ in range(frames):
            self.page.clock.run_for(round(speed * duration))
            self.frame(duration)
        self.page.locator(".lab").evaluate("({lab}) => lab.send({do: 'look', cue: 'end'})")
        self.settle()
        self.page.clock.run_for(500)
        self.frame(1800)

    def save(self):
        """One palette and no dithering, so that each frame stores only the pixels that changed."""
        (width, height), sample = self.frames[0].size, self.frames[::8]
        sheet = Image.new("RGB", (width, height * len(sample)))
        for row, frame in enumerate(sample):
            sheet.paste(frame, (0, row * height))
        palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(OUTPUT, save_all=True, append_images=rest, duration=self.durations, loop=0, optimize=True)


def perform(page):
    recording = Recording(page)
    recording.settle()

    def button(name):
        return page.get_by_role("button", name=name, exact=True)

    def menu_with(value):
        return page.locator(f"select:has(option[value={value}])")

    recording.click(page.locator(".landscape"), 0.1, 0.8)
    recording.play(36, speed=1.5)

    recording.click(page.get_by_role("switch", name="Theory"))
    recording.click(button("+ Compare another"))
    recording.type(page.locator("#set-eta"), "0.05")
    recording.type(page.locator("#set-beta"), "0.75")
    recording.click(page.locator(".runs button").first, 0.3)  # GD, so that its bound is drawn
    recording.click(button("Reset"))
    recording.click(button("Animate"))
    recording.play(36, speed=1.5)

    recording.click(page.get_by_role("switch", name="Theory"))
    recording.click(page.get_by_role("button", name="Remove Momentum"))
    recording.choose(menu_with("neural-net"), "neural-net")
    recording.choose(menu_with("spirals"), "spirals")
    recording.choose(menu_with("adam"), "adam")
    recording.click(button("Animate"))
    recording.play(26, speed=1.8, duration=140)
    return recording


def main():
    port = free_port()
    with serving(lab_serve(port), port, stdout=subprocess.DEVNULL), sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        page.clock.install(time=0)
        page.goto(f"http://localhost:{port}/app?surface=ellipse")
        page.locator(SETTLED).wait_for(timeout=90_000)
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 2)
        perform(page).save()
    size = OUTPUT.stat().st_size
    print(f"Wrote {OUTPUT.name}: {size:,} bytes")
    if size > LARGEST:
        sys.exit("That is too large for a README. Record fewer frames.")


if __name__ == "__main__":
    main()
