"""The time and memory of `eyedesk triage` and `diagnose` on one simulated row and on many distinct ones.

python -m benchmarks.million_rows [ROWS]
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.harness import EYEDESK

BLOCK = 50_000


def write_patients(path, size):
    import numpy as np

    from eyedesk.answers.cohort import simulate
    from eyedesk.knowledge import load_knowledge

    knowledge = load_knowledge()

    def texts(variable, cells):
        distinct, positions = np.unique(np.nan_to_num(cells, nan=-1), axis=0, return_inverse=True)
        if variable.kind == "set":
            words = ["|".join(np.array(variable.values)[row == 1]) or "none" for row in distinct]
        else:
            words = [
                variable.values[int(cell)] if variable.values else f"{cell:g}" for cell in distinct[:, 0]
            ]
        return np.where(distinct[:, 0] < 0, "", words)[positions.ravel()].tolist()

    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", *knowledge.questions])
        for start in range(0, size, BLOCK):
            matrix = simulate(knowledge, min(BLOCK, size - start), seed=1000 + start).matrix
            columns = [texts(v, matrix[:, knowledge.schema.columns[v.name]]) for v in knowledge.schema]
            writer.writerows(zip(range(start, start + len(matrix)), *columns, strict=True))


def run(*arguments):
    start = time.perf_counter()
    process = subprocess.Popen([EYEDESK, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"eyedesk {arguments[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main(size=1_000_000):
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.csv"), Path(folder, "out.csv")
        for rows, repeats in ((1, 5), (size, 1)):
            # In another process, because a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_patients, source, rows).result()
            for command in ("triage", "diagnose"):
                runs = sorted(run(command, source, "--output", output) for _ in range(repeats))
                seconds, megabytes = runs[repeats // 2]
                print(f"{command}, {rows:,} rows: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
