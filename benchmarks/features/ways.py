"""The same job in three ways, for each feature. What comes before a window's `yield` is not timed."""

from pathlib import Path

import workbench
from benchmarks.features.inputs import design, presets, replays
from benchmarks.screen import wait
from workbench.features.explore.ui.state import AxisChoice
from workbench.features.own_games.ui.dialogs import CheckDialog
from workbench.features.play.ui.fit_view import FitView
from workbench.features.replay.file_format import write_replay
from workbench.features.replay.ui.gifs import write_gif
from workbench.stats.queries import notable

A, B = presets(2)
MATCHUP = f"bump {A} {B}"


def change(window, *sides, **settings):
    document = window.session.document
    document.edit(workbench.set_up(document.setup, *sides, **settings), "")


def open_design(window, targets):
    window.session.open_file(Path(design(targets)).resolve())
    assert len(window.session.document.design.goals) == targets


def design_view(window, name):
    window.page.turn_to("Design")
    page = window.page.pages["Design"]
    page.tabs.setCurrentWidget(view := getattr(page, name))
    return view


def search(view):
    view.button.click()
    wait(until=lambda: not view.slot.running)
    assert view.slot.latest.finished


def explore(exploration):
    exploration.set_on_show(True)
    wait(until=lambda: not exploration.running)
    assert exploration.shown.finished


def save(window, path, write):
    window.session.plugins["replay"].state.save(path, write)
    wait(until=lambda: not window.session.tasks.busy)
    assert path.exists()


class Run:
    name, unit, sizes = "run", "{:,} matches", (10_000, 1_000_000)

    def python(self, matches):
        workbench.run("bump", A, B, matches=matches)

    def command(self, matches):
        return f"run {MATCHUP} -n {matches}"

    def window(self, window, matches):
        change(window, matches=1)
        yield
        change(window, matches=matches, seed=1)  # the window remembers the run that it opened with
        measurements = window.session.plugins["run"].state.measurements
        wait(until=lambda: measurements.result and measurements.result.matches == matches)


class Compare:
    name, unit, sizes = "compare", "{} presets, 2,000 matches a pairing", (4, 20)

    def python(self, count):
        workbench.compare("bump", presets(count), matches=2000).to_dict()

    def command(self, count):
        return f"compare bump {' '.join(presets(count))} -n 2000"

    def window(self, window, count):
        comparing = window.session.plugins["compare"].state
        change(window, matches=2000)
        comparing.choose([Path(path).resolve() for path in presets(count)], None)
        yield
        window.page.turn_to("Compare")
        wait(until=lambda: comparing.shown and comparing.shown.finished)
        assert len(comparing.shown.ratings) == count


class Sweep:
    name, unit, sizes = "sweep", "{0} × {0} points", (5, 31)

    def axes(self, steps):
        return [f"a.max_t=0.2:1:{steps}", f"a.random_reduction=0:1:{steps}"]

    def python(self, steps):
        workbench.sweep("bump", A, B, vary=self.axes(steps))

    def command(self, steps):
        return f"sweep {MATCHUP} --vary {' --vary '.join(self.axes(steps))}"

    def window(self, window, steps):
        exploring = window.session.plugins["explore"].state
        exploring.choose(
            across=AxisChoice("a.max_t", "0.2", "1"),
            up=AxisChoice("a.random_reduction"),
            steps=steps,
            judged=False,
        )
        yield
        window.page.turn_to("Explore")
        explore(exploring.sweep)


class Sensitivity:
    name, unit, sizes = "sensitivity", "{:,} samples", (128, 2048)

    def python(self, samples):
        workbench.sensitivity("bump", A, B, samples=samples)

    def command(self, samples):
        return f"sensitivity {MATCHUP} --samples {samples}"

    def window(self, window, samples):
        window.session.plugins["explore"].state.choose(samples=samples)
        window.page.turn_to("Explore")
        page = window.page.pages["Explore"]
        wait(until=lambda: not window.session.plugins["explore"].state.busy)
        yield
        page.setCurrentWidget(page.sensitivity)
        explore(window.session.plugins["explore"].state.sensitivity)


class Check:
    name, unit, sizes = "check", "Targets: {}", (1, 3)
    meeting = presets(3)[2]

    def python(self, targets):
        workbench.check(design(targets), self.meeting)

    def command(self, targets):
        return f"check {design(targets)} {self.meeting}"

    def window(self, window, targets):
        open_design(window, targets)
        yield
        change(window, self.meeting)
        wait(until=lambda: not window.session.plugins["design"].state.busy)


class Tune:
    name, unit, sizes = "tune", "Targets: {}", (1, 3)

    def python(self, targets):
        workbench.tune(design(targets))

    def command(self, targets):
        return f"tune {design(targets)} -o tuned.toml"

    def window(self, window, targets):
        open_design(window, targets)
        view = design_view(window, "tuning")
        yield
        search(view)


class Ladder:
    name, unit, sizes = "ladder", "{} rungs", (2, 7)

    def percentages(self, rungs):
        return range(20, 81, 60 // (rungs - 1))

    def python(self, rungs):
        workbench.ladder(design(1), [each / 100 for each in self.percentages(rungs)])

    def command(self, rungs):
        return (
            f"ladder {design(1)} --values {','.join(str(n / 100) for n in self.percentages(rungs))} -o rungs"
        )

    def window(self, window, rungs):
        open_design(window, 1)
        view = design_view(window, "ladder")
        view.form.values.setText(" ".join(map(str, self.percentages(rungs))))
        yield
        search(view)


class Calibrate:
    name, unit, sizes = "calibrate", "{} replays", (3, 12)

    def python(self, count):
        workbench.calibrate(replays(count))

    def command(self, count):
        return f"calibrate {' '.join(replays(count))} -o me.toml"

    def window(self, window, count):
        window.page.turn_to("Play")
        view = window.page.pages["Play"].findChild(FitView)
        view.state.fitting.choose([workbench.open_replay(path).synopsis for path in replays(count)])
        yield
        search(view)


class Evolve:
    name, unit, sizes = "evolve", "{} generations", (3, 30)

    def python(self, generations):
        workbench.evolve("bump", generations=generations)

    def command(self, generations):
        return f"evolve bump --generations {generations} -o champion.toml"

    def window(self, window, generations):
        evolving = window.session.plugins["evolve"].state
        window.page.turn_to("Evolve")
        evolving.set("generations", generations)
        yield
        evolving.start()
        wait(until=lambda: not evolving.slot.running)
        assert evolving.evolution.finished


class Find:
    name, unit, sizes = "find", "{:,} matches", (10_000, 500_000)

    def python(self, matches):
        workbench.find("bump", A, B, what="longest", matches=matches)

    def command(self, matches):
        return f"find {MATCHUP} longest -n {matches}"

    def window(self, window, matches):
        change(window, matches=matches)
        yield
        window.session.plugins["replay"].state.look_for(
            notable(window.session.document.setup.game)["longest"]
        )
        wait(until=lambda: window.session.plugins["replay"].state.finder.finished)


class Record:
    name, unit, sizes = "record", "A match to {} points", (15, 150)

    def rules(self, points):
        return {"rules.points_to_win": points, "rules.max_stocks": 999}

    def python(self, points):
        workbench.save_replay(workbench.record("bump", A, B, set=self.rules(points)), "match.replay")

    def command(self, points):
        changes = " ".join(f"--set {key}={value}" for key, value in self.rules(points).items())
        return f"record {MATCHUP} {changes} -o match.replay"

    def window(self, window, points):
        path, replay = Path("match.replay"), workbench.record("bump", A, B, set=self.rules(points))
        window.session.plugins["replay"].state.show(replay)
        yield
        save(window, path, lambda progress: write_replay(path, replay, progress=progress))


class Gif:
    name, unit, sizes = "gif", "Stock {}", (1,)

    def python(self, stock):
        workbench.save_gif(replays(1)[0], "stock.gif", stock=stock)

    def command(self, stock):
        return f"gif {replays(1)[0]} --stock {stock} -o stock.gif"

    def window(self, window, stock):
        path, replay = Path("stock.gif"), workbench.open_replay(replays(1)[0])
        window.session.plugins["replay"].state.show(replay)
        yield
        save(window, path, lambda progress: write_gif(path, replay, stock=stock, why=True, progress=progress))


class Export:
    name, unit, sizes = "export", "Presets: {}", (1, 20)

    def python(self, count):
        workbench.export("bump", presets(count), format="godot", folder="ai")

    def command(self, count):
        return f"export bump {' '.join(presets(count))} --format godot -o ai"

    def window(self, window, count):
        exporting, paths = (
            window.session.plugins["export"].state,
            tuple(Path(path).resolve() for path in presets(count)),
        )
        window.page.turn_to("Export")
        exporting.edit(format="godot", folder=Path("ai").resolve(), presets=paths, sliders=False)
        yield
        exporting.export(exporting.draft)
        assert len(list(Path("ai").glob("*.tres"))) == count


class CheckGame:
    name, unit, sizes = "check-game", "{}", ("bump",)

    def python(self, game):
        workbench.check_game(game)

    def command(self, game):
        return f"check-game {game}"

    def window(self, window, game):
        yield
        dialog = CheckDialog(window.session.backend, window)
        dialog.show()
        wait(until=lambda: dialog.verdict.text() == "It passes.")


FEATURES = [
    Run(), Compare(), Sweep(), Sensitivity(), Check(), Tune(), Ladder(), Calibrate(), Evolve(), Find(),
    Record(), Gif(), Export(), CheckGame(),
]  # fmt: skip
