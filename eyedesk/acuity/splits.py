"""Keeps a patient's photographs, and every copy of a photograph, on one side of each split."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

from eyedesk.acuity.features import Photograph
from eyedesk.acuity.labels import Labels
from eyedesk.acuity.photographs import FINGERPRINT_WORDS, Fingerprints, find_duplicates
from eyedesk.errors import InputError
from eyedesk.models.splits import deal_folds

FOLDS = 5
FEWEST_GROUPS = 10
NEVER_HELD_OUT = -1


def fingerprints_of(photographs: Sequence[Photograph]) -> Fingerprints:
    """Stack the photographs' perceptual hashes, a row each."""
    joined = b"".join(photograph.fingerprint for photograph in photographs)
    return np.frombuffer(joined, np.uint64).reshape(-1, FINGERPRINT_WORDS)


def link_groups(patients: Sequence[str], prints: Fingerprints) -> NDArray[np.intp]:
    """Group rows that share a patient or a picture, even through a chain.

    A group's number is its first row.
    """
    linked, first_of = DisjointSet(range(len(patients))), dict[str, int]()
    for row, patient in enumerate(patients):
        if patient:
            linked.merge(row, first_of.setdefault(patient, row))
        for earlier in find_duplicates(prints[row], prints[:row]):
            linked.merge(row, int(earlier))
    firsts = dict[int, int]()
    return np.array([firsts.setdefault(linked[row], row) for row in range(len(patients))], np.intp)


def set_test_aside(
    labels: Labels, photographs: Sequence[Photograph]
) -> tuple[list[Photograph], NDArray[np.intp]]:
    """Return the training photographs and their groups, leaving out every group that has a test row."""
    if len(photographs) < len(labels.rows) / 2:
        advice = "Their paths are relative to the table."
        raise InputError(f"{labels.table}: most photographs cannot be used. {advice}{labels.first_left_out}")
    groups = link_groups([each.row.patient for each in photographs], fingerprints_of(photographs))
    is_test = np.array([each.row.is_test for each in photographs], bool) & labels.has_own_split
    is_tested = np.isin(groups, groups[is_test])
    for at in np.flatnonzero(is_tested & ~is_test).tolist():
        labels.leave_out(photographs[at].row, "shares its patient, or its picture, with a test row")
    return [photographs[at] for at in np.flatnonzero(~is_tested).tolist()], groups[~is_tested]


def check_enough(
    labels: Labels, photographs: Sequence[Photograph], groups: NDArray[np.intp], fewest: int
) -> None:
    """Refuse a table with under `fewest` groups to train on, or with only one level."""
    first = labels.first_left_out
    if (count := len(np.unique(groups))) < fewest:
        raise InputError(
            f"{labels.table}: training needs {fewest} patients' different photographs, not {count}{first}"
        )
    if len({each.row.level for each in photographs}) < 2:
        raise InputError(f"{labels.table}: every photograph has the same level of '{labels.column}'")


def assign_folds(
    levels: NDArray[np.intp], groups: NDArray[np.intp], seed: int, *, fine_tuning: bool
) -> NDArray[np.intp]:
    """Give each row its fold for cross-validation.

    A backbone cannot be fine-tuned for every fold, so it is tuned on three quarters of the groups, which are
    marked `NEVER_HELD_OUT`.
    """
    random = np.random.default_rng(seed)
    scored = deal_folds(levels, groups, 4, random) == 0 if fine_tuning else np.ones(len(levels), bool)
    folds = np.full(len(levels), NEVER_HELD_OUT)
    folds[scored] = deal_folds(levels[scored], groups[scored], FOLDS, random)
    return folds
