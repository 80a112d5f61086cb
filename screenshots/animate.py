"""Films the README's animations in the real window, in real time. make.py runs it."""

import time

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage

FRAME_SECONDS = 0.07


def film(slider, drag, grab, until, path):
    """`drag` maps seconds to where the slider is by then, and `grab` takes a picture."""
    slider.setFocus()
    began, moments, frames = time.perf_counter(), [0.0], []
    while moments[-1] < max(drag):
        slider.setValue(round(np.interp(moments[-1], list(drag), list(drag.values()))))
        until(lambda: time.perf_counter() - began > moments[-1] + FRAME_SECONDS)
        frames.append(grab().toImage())
        moments.append(time.perf_counter() - began)
    pictures = list(map(as_picture, frames))
    # One palette for all, so that what stands still costs nothing.
    samples = np.vstack(pictures[:: len(pictures) // 8])
    palette = Image.fromarray(samples).quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(
        path, save_all=True, append_images=rest, loop=0, duration=(1000 * np.diff(moments)).round(-1).tolist()
    )


def as_picture(frame):
    frame = frame.convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (frame.width(), frame.height()), frame.constBits()).convert("RGB")
