"""The time that training both bundled networks and their rules takes, as `make models` does it.

python -m benchmarks.rebuild [--against CHECKOUT]
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.million_rows import run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    checkouts = [each.resolve() for each in (Path(__file__).parents[1], parser.parse_args().against) if each]
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TF_NUM_INTRAOP_THREADS="1")
    for job in ("diagnosis", "triage"):
        for checkout in checkouts:
            with tempfile.TemporaryDirectory() as folder:
                seconds, cpu, megabytes = run(checkout, "train", job, "--output", Path(folder, job))
            print(
                f"{job}, {checkout.name}: {seconds:.0f} s, {cpu:.0f} s of CPU, {megabytes:.0f} MB", flush=True
            )


if __name__ == "__main__":
    main()
