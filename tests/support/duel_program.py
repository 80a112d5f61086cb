"""A game in another program. The rule `fault` breaks every third seed."""

import json
import os
import random
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path


def play(job):
    dice = random.Random(job["seed"])
    hits = [sum(dice.random() < player["aim"] for _ in range(5)) for player in job["players"]]
    result = {
        "scores": hits,
        "seconds": 1 + dice.random(),
        "metrics": [{"hits": n, "shots": 5} for n in hits],
    }
    if job["record"] and not job["rules"]["blind"]:
        frames = [
            [{"circle": [10 * n, 50, 5], "seat": 0}, {"rect": [80, 0, 10, 10], "seat": 1}] for n in range(9)
        ]
        frames[4] += [{"event": "Hit", "seat": 0}, {"scores": hits}]
        stage = [{"line": [0, 90, 200, 90]}]
        result["scenes"] = {"view": [0, 0, 200, 100], "fps": 10, "stage": stage, "frames": frames}
    return {"id": job["id"], **result}


def answer(job):
    result, fault = play(job), job["rules"]["fault"] if job["seed"] % 3 == 0 else "none"
    print(f"playing seed {job['seed']}", file=sys.stderr, flush=True)
    match fault:
        case "crash":
            os._exit(3)
        case "hang":
            helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
            with Path("pids.log").open("a") as log:
                print(os.getpid(), helper.pid, file=log)
            time.sleep(600)
        case "missing":
            return ""
        case "garbled":
            return "{oops\n"
        case "short":
            del result["metrics"][1]["hits"]
        case "excess":
            result["metrics"][0]["hits"] = 6
        case "nan":
            result["scores"][0] = float("nan")
        case "error":
            result = {"id": job["id"], "error": "the ring is gone"}
    return json.dumps(result) + "\n"


def wait_at_gate():
    """While there is a file `gate`, only as many jobs are begun as it says."""
    with suppress(FileNotFoundError):
        while int(Path("gate").read_text()) <= Path("played.log").read_text().count("\n"):
            time.sleep(0.01)


with Path(os.environ["WORKBENCH_RESULTS"]).open("a") as results, Path("played.log").open("a") as played:
    for line in Path(os.environ["WORKBENCH_JOBS"]).read_text().splitlines():
        job = json.loads(line)
        wait_at_gate()
        print(json.dumps({**job, "id": 0}), file=played, flush=True)
        print(answer(job), end="", file=results, flush=True)
