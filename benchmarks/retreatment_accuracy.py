"""The LVQ vote's AUC beside its peers', on tables with a rare outcome in their last column.

    python -m benchmarks.retreatment_accuracy FOLDER

FOLDER holds the tables, as CSV files, or a folder `rare_outcomes` that does. All methods get the same five
repeats of five stratified folds, and their default settings.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from imblearn.ensemble import BalancedRandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from eyedesk.models.lvq import BitEncoder, LVQVotingClassifier, paper_preset

METHODS = {
    "LVQ vote": LVQVotingClassifier(random_state=0),
    "Balanced forest": BalancedRandomForestClassifier(random_state=0),
    "Logistic regression": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    "LVQ vote on bits": make_pipeline(BitEncoder(), LVQVotingClassifier(random_state=0)),
    "Paper's preset": paper_preset(0),
}


def read(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Raw numbers, one column for each category, and whether each row has the rarest outcome."""
    table = pd.read_csv(path)
    outcome = table.pop(table.columns[-1])
    rare = outcome == outcome.value_counts().idxmin()
    return pd.get_dummies(table, drop_first=True).to_numpy(float), rare.to_numpy()


def main(folder: Path) -> None:
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=5, random_state=0)
    print("| Table | Rows | Rare |", " | ".join(METHODS), "|")
    for path in sorted(folder.glob("rare_outcomes/*.csv")) or sorted(folder.glob("*.csv")):
        rows, rare = read(path)
        areas = [cross_val_score(each, rows, rare, scoring="roc_auc", cv=folds) for each in METHODS.values()]
        print(f"| {path.stem} | {len(rows):,} | {rare.sum()} |", *(f"{a.mean():.3f} |" for a in areas))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
