"""One stock of a replay as an animated GIF. It uses no widget, so any thread may make one."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from workbench.gui.arena.picture import SCOREBOARD_HEIGHT, Picture, Trails, legend_height
from workbench.model.errors import InputError, quoted
from workbench.model.replays import Progress, Replay
from workbench.model.scenes import Scene, between
from workbench.storage.disk import replacing

_WIDTH = 600
_TALLEST = 480
_PICTURE_MS = 40  # GIFs count in hundredths of a second, so 60 a second cannot be had.
_MOST_PICTURES = 750
_HELD_PICTURES = 25  # The last picture is held, so that the cause can be read.
_PALETTE_SAMPLES = 8


def start_qt(offscreen: bool) -> None:
    """Text needs an application, even where there is no window."""
    if QApplication.instance() is None:
        QApplication(["workbench", *(["-platform", "offscreen"] if offscreen else [])])


def write_gif(path: Path, replay: Replay, stock: int, why: bool, progress: Progress) -> int:
    """Returns the speed: a long stock is shown faster, to keep the file small."""
    if stock not in range(1, len(replay.synopsis.stocks) + 1):
        raise InputError(f"stock must be from 1 to {len(replay.synopsis.stocks)}, not {quoted(stock)}")
    span = replay.synopsis.stocks[int(stock) - 1]
    ticks_each = replay.synopsis.tick_rate * _PICTURE_MS / 1000
    speed = max(1, math.ceil((span.last - span.first) / ticks_each / _MOST_PICTURES))
    count = math.ceil((span.last - span.first) / (ticks_each * speed))
    moments = [min(span.last, span.first + number * ticks_each * speed) for number in range(count + 1)]

    def scenes(moments: list[float]) -> Iterator[Scene]:
        for moment in moments:
            scene = between(replay.scene(int(moment)), replay.scene(math.ceil(moment)), moment % 1)
            yield scene if why else replace(scene, reasons=())

    # One palette for all, or colours would flicker and every picture would be stored whole.
    palette = _palette([*_pictures(scenes([*moments[:: count // _PALETTE_SAMPLES + 1], span.last]), held=0)])

    def frames() -> Iterator[Image.Image]:
        for number, picture in enumerate(_pictures(scenes(moments), _HELD_PICTURES)):
            progress(number / (len(moments) + _HELD_PICTURES))
            yield picture.quantize(palette=palette, dither=Image.Dither.NONE)

    with replacing(path) as file:
        images = frames()
        next(images).save(
            file.buffer,
            "GIF",
            save_all=True,
            append_images=images,
            duration=_PICTURE_MS,
            loop=0,
            optimize=True,
        )
    return speed


def _pictures(scenes: Iterator[Scene], held: int) -> Iterator[Image.Image]:
    picture = Picture()
    trails = Trails()
    image = QImage()

    def painted() -> Image.Image:
        with QPainter(image) as painter:
            picture.paint(painter, image.size(), trails.scenes[-1], trails)
        trails.fade(_PICTURE_MS / 1000)
        return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "RGBX")

    for scene in scenes:
        if image.isNull():
            height = min(_TALLEST, round(_WIDTH * scene.stage.half_height / scene.stage.half_width))
            margins = SCOREBOARD_HEIGHT + legend_height(scene.stage)
            image = QImage(_WIDTH, margins + max(1, height), QImage.Format.Format_RGBX8888)
        trails.add(scene)
        yield painted()
    for _ in range(held):
        yield painted()


def _palette(samples: list[Image.Image]) -> Image.Image:
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for number, sample in enumerate(samples):
        sheet.paste(sample, (0, number * height))
    # Half for the large areas, which must be exact, and half for small things of rare colours.
    halves = sheet.quantize(128, Image.Quantize.MEDIANCUT), sheet.quantize(128, Image.Quantize.MAXCOVERAGE)
    palette = Image.new("P", (1, 1))
    palette.putpalette([level for half in halves for level in half.getpalette() or ()])
    return palette
