"""The time and memory of `eyedesk triage` and `diagnose` on one simulated row and on many distinct ones.

python -m benchmarks.million_rows [ROWS] [--against CHECKOUT]

CHECKOUT is another version, as from `git worktree add CHECKOUT COMMIT`. The two take turns on the same file.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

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


def run(checkout, *arguments):
    """Give the command's seconds, its seconds of CPU with those of any child, and its peak megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-c", "from eyedesk.cli import main; main()", *arguments]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    process = subprocess.Popen(
        command, cwd=checkout, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"eyedesk {arguments[0]} failed in {checkout}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    checkouts = [each.resolve() for each in (Path(__file__).parents[1], options.against) if each]
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.csv"), Path(folder, "out.csv")
        for rows in (1, options.rows):
            # In another process, because a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_patients, source, rows).result()
            for command in ("triage", "diagnose"):
                rounds = [
                    [run(checkout, command, source, "--output", output) for checkout in checkouts]
                    for _ in range(options.rounds)
                ]
                for checkout, runs in zip(checkouts, zip(*rounds, strict=True), strict=True):
                    seconds, cpu, megabytes = map(median, zip(*runs, strict=True))
                    figures = f"{seconds:.2f} s, {cpu:.2f} s of CPU, {megabytes:.0f} MB"
                    print(f"{command}, {rows:,} rows, {checkout.name}: {figures}", flush=True)


if __name__ == "__main__":
    main()
