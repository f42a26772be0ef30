"""Peak memory against the number of photographs, in training and in prediction. Linux only.

    python -m benchmarks.acuity_memory PHOTOGRAPHS... [-- OPTIONS OF TRAIN]

The photographs are simulated. `--size 64` after the dashes is ten times as quick, with features as wide.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import EYEDESK
from eyedesk.acuity.simulation import write_simulated


def cost(*arguments: object) -> str:
    start = time.monotonic()
    command = [EYEDESK, "acuity", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return f"{usage.ru_maxrss / 1024:,.0f} MB in {time.monotonic() - start:.0f} s"


def main(*words: str) -> None:
    dashes = words.index("--") if "--" in words else len(words)
    for count in map(int, words[:dashes]):
        with TemporaryDirectory() as scratch:
            table, model, cache = (Path(scratch, name) for name in ("labels.csv", "model", "cache"))
            write_simulated(table, count, size=128)
            training = cost("train", table, "-o", model, "--cache", cache, *words[dashes + 1 :])
            prediction = cost("predict", model, table.with_name("images"), "-o", table.with_name("out.csv"))
            kept = sum(file.stat().st_size for file in cache.iterdir()) / 1e6
            print(
                f"{count:,}: training {training}, prediction {prediction}, cache {kept:,.0f} MB", flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
