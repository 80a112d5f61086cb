"""A real scheduler and two workers, on loopback, give the results that this machine gives."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from distributed import Client

import workbench
from tests.support.duel import GAME, duel, hanging, held_at, played, wait_until


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its address, and its workers' processes."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def start(kind, *options):
            line = [sys.executable, "-m", f"distributed.cli.dask_{kind}", "--host=127.0.0.1", *options]
            line += ["--no-dashboard", "--dashboard-address=127.0.0.1:0", "--scheduler-file=scheduler.json"]
            process = stack.enter_context(subprocess.Popen(line, cwd=folder, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port=0")
        workers = [start("worker", "--no-nanny", "--nthreads=1") for _ in range(2)]
        with Client(scheduler_file=folder / "scheduler.json", set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, workers


def test_the_cluster_plays_as_this_machine_does_even_if_a_worker_dies(cluster, command, dice, monkeypatch):
    address, (first, second) = cluster
    for game, presets in ("bump", "hard beginner"), (dice(), "default default"):
        workbench.run(game, matches=1)  # so that the workers need not compile it too
        line = f"run '{game}' {presets} -n 3000 --json"
        assert json.loads(command(f"{line} --scheduler {address}").out) == json.loads(command(line).out)

    with workbench.Workers(scheduler=address) as workers:
        hangs = duel(folder="hangs")
        batch = workbench.start(workbench.set_up(hangs, set={"rules.fault": "hang"}), workers=workers)
        wait_until(lambda: hanging(hangs))
        batch.cancel()
        batch.wait()
        wait_until(lambda: not hanging(hangs))

        game, changes = duel(GAME, "far"), {"rules.fault": "nan"}
        with held_at(game, 40):
            batch = workbench.start(workbench.set_up(game, set=changes, matches=200), workers=workers)
            wait_until(lambda: len(played(game)) >= 40)
            first.kill()
        far = batch.wait()

        begun = len(played(game))
        with held_at(game, 40):
            batch = workbench.start(workbench.set_up(game, set=changes, seed=1), workers=workers)
            wait_until(lambda: len(played(game)) > begun)
            monkeypatch.setattr("workbench.backends.cluster._CONNECT_SECONDS", 0.5)
            second.kill()
            with pytest.raises(workbench.GameError, match="no worker answers"):
                batch.wait()
    near = workbench.run(duel(GAME, "near"), set=changes, matches=200)
    assert (far.metrics, far.opponent_metrics) == (near.metrics, near.opponent_metrics)
    assert list(map(str, far.failures.first)) == list(map(str, near.failures.first)) != []


def test_a_wrong_address_is_named(command):
    assert "no Dask scheduler answers" in command("run bump easy easy --scheduler nonsense://", status=2).err
