"""A project of presets, designs and replays that the seed draws, so that nothing was tuned to them."""

from pathlib import Path

import numpy as np

import workbench

PRESETS, REPLAYS = 20, 12
# How far each metric may be from that of a hidden preset.
DESIGNS = {
    1: {"win_rate": 0.05},
    3: {"win_rate": 0.02, "inertial_suicide_rate": 0.005, "knockout_rate": 0.005},
}


def presets(count):
    return [f"presets/drawn-{number}.toml" for number in range(count)]


def replays(count):
    return [f"played/{number}.replay" for number in range(count)]


def design(targets):
    return f"designs/targets-{targets}.toml"


def draw_project(seed):
    random = np.random.default_rng(seed)
    for folder in "presets", "designs", "played":
        Path(folder).mkdir()
    for path in presets(PRESETS):
        values = random.uniform((0.05, 0.2, 0.15), (0.15, 0.4, 0.45)).round(2).tolist()
        changes = dict(zip(("a.min_t", "a.max_t", "a.random_reduction"), values, strict=True))
        workbench.save_preset(workbench.set_up("bump", set=changes), path)
    a, b, hidden = presets(3)
    truth = workbench.run("bump", hidden, b, matches=50_000).metrics
    for size, widths in DESIGNS.items():
        lines = ["format = 1", 'game = "bump"', 'start = "drawn-0"', 'against = "drawn-1"', "[targets]"]
        for name, width in widths.items():
            low, high = max(0, truth[name].value - width), min(1, truth[name].value + width)
            lines.append(f"{name} = {{ min = {low:.4f}, max = {high:.4f} }}")
        Path(design(size)).write_text("\n".join(lines))
    for number, path in enumerate(replays(REPLAYS)):
        workbench.save_replay(workbench.record("bump", "regular", b, match=number, seed=seed), path)
    Path("workbench.toml").write_text(f'format = 1\ngame = "bump"\na = "{a}"\nb = "{b}"\n')
