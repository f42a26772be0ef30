"""The learned lens model on many simulated clinics: its errors, its intervals, and how often it is let in.

python -m benchmarks.iol_learning_accuracy [--clinics 100]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from eyedesk.iol.formulas import FORMULAS
from eyedesk.iol.learning.criteria import read_cohort
from eyedesk.iol.learning.fitting import fit, split
from eyedesk.iol.learning.verification import Verification, verify
from eyedesk.iol.simulation import write_simulated
from eyedesk.models.job import no_progress
from eyedesk.models.metrics import within

FIRST_SEED = 1000  # the defaults were chosen on lower ones
ROWS = (500, 2330)  # the criteria leave about 2,194 of the second, as in the thesis
HAIGIS = {"a0": -1.6, "a1": 0.4, "a2": 0.22}


def clinic(table: Path, rows: int, seed: int, *, haigis_is_true: bool) -> Verification:
    write_simulated(table, rows, seed)
    cohort = read_cohort(table)
    if haigis_is_true:
        eyes = cohort.eyes
        exact = FORMULAS["haigis"].refraction(eyes, HAIGIS, eyes["implanted"])
        eyes["postop_refraction"] = np.random.default_rng(seed).normal(exact, 0.4)
    selection, held_out = split(cohort, 0)
    return verify(fit(selection, cohort.inputs, 0, no_progress).lens_model, held_out)


def summarise(clinics: list[Verification]) -> None:
    for name in clinics[0].errors:
        errors = np.concatenate([each.errors[name] for each in clinics])
        half = within(errors, 0.5).mean()
        print(f"  {name:18} ME {errors.mean():+.2f}  MAE {abs(errors).mean():.3f}  within 0.5 D {half:.1%}")
    for group in clinics[0].coverage:
        hits, rows = np.sum([(c.coverage[group].hits, c.coverage[group].rows) for c in clinics], axis=0)
        print(f"  intervals cover {hits / rows:.1%} of {rows:,} held-out eyes ({group})")
    covered = np.array([each.coverage["all"].value for each in clinics], float)
    on_target = np.sum((covered >= 0.87) & (covered <= 0.93))
    print(f"  coverage of 87-93% in {on_target} clinics; from {covered.min():.1%} to {covered.max():.1%}")
    print(f"  beat the formulas in {sum(each.beat_formulas for each in clinics)} clinics", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clinics", type=int, default=100)
    seeds = range(FIRST_SEED, FIRST_SEED + parser.parse_args().clinics)
    with TemporaryDirectory() as folder:
        table = Path(folder) / "outcomes.csv"
        for rows in ROWS:
            for haigis_is_true in (False, True):
                truth = "Haigis with noise" if haigis_is_true else "thick-lens optics"
                print(f"{len(seeds)} simulated clinics of {rows:,} eyes, where the truth is {truth}")
                summarise([clinic(table, rows, seed, haigis_is_true=haigis_is_true) for seed in seeds])


if __name__ == "__main__":
    main()
