"""Compares RuleExtractor with other surrogates of the same size, and times it.

    OMP_NUM_THREADS=1 python benchmarks/rule_extraction.py FOLDER

FOLDER holds CSV tables with the label last. Needs pandas; FIGS and STreeD are left out unless imodels and
pystreed are installed. Every surrogate learns from the same teacher-labelled rows: the teacher's training
rows, and the synthetic ones that the extractor asked it about. All are scored on the rest of the table.
"""

import argparse
import time
import warnings
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from eyedesk.rules import RuleExtractor, comparisons

RULES = 12
STREED_SECONDS = 10
TEACHERS = {
    "forest": RandomForestClassifier(random_state=0),
    "boosting": HistGradientBoostingClassifier(max_iter=60, random_state=0),
    "network": MLPClassifier((32,), max_iter=300, random_state=0),
    "logistic": LogisticRegression(max_iter=1000),
}


class RecordingTeacher:
    """Keeps every table that the extractor asks about, so that the peers can learn from the same rows."""

    def __init__(self, teacher):
        self.teacher, self.queries = teacher, []

    def predict(self, table):
        self.queries.append(table)
        return self.teacher.predict(table)


def encoder(table):
    numbers = list(table.select_dtypes("number"))
    return make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler()), numbers),
        (
            OneHotEncoder(handle_unknown="ignore", sparse_output=False),
            list(table.columns.difference(numbers)),
        ),
    )


def peers(seed):
    yield "CART", DecisionTreeClassifier(max_leaf_nodes=RULES, random_state=seed)
    if find_spec("imodels"):
        from imodels import FIGSClassifier

        yield "FIGS", FIGSClassifier(max_rules=RULES, random_state=seed)
    if find_spec("pystreed"):
        from pystreed import STreeDClassifier

        yield "STreeD", STreeDClassifier(max_depth=4, max_num_nodes=RULES - 1, time_limit=STREED_SECONDS)


def trial(table, model, seed):
    """Each surrogate's disagreement with the teacher on held-out rows, and the conditions that it uses."""
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    train, test, labels, _ = train_test_split(X, y, test_size=0.3, random_state=seed)
    teacher = make_pipeline(encoder(X), clone(model)).fit(train, labels)
    expected = teacher.predict(test)
    recorder = RecordingTeacher(teacher)
    extractor = RuleExtractor(recorder, max_rules=RULES, random_state=seed).fit(train)
    result = {
        "rules": np.mean(extractor.predict(test) != expected),
        "our conditions": sum(len(list(comparisons(rule.when))) for rule in extractor.rules_),
    }

    def disagreement(peer, rows):
        classes, taught = np.unique(teacher.predict(rows), return_inverse=True)
        peer.fit(teacher[0].transform(rows), taught)
        return np.mean(classes[peer.predict(teacher[0].transform(test))] != expected)

    for name, peer in peers(seed):
        result[f"{name}, real rows only"] = disagreement(clone(peer), train)
        result[name] = disagreement(peer, pd.concat(recorder.queries))
        if name == "CART":
            depths = peer.tree_.compute_node_depths() - 1
            result["CART conditions"] = depths[peer.tree_.children_left < 0].sum()
    return result


def compare(folder, splits):
    trials = pd.DataFrame(
        {"table": path.stem, "teacher": name, **trial(pd.read_csv(path), model, seed)}
        for path in sorted(folder.glob("*.csv"))
        for name, model in TEACHERS.items()
        for seed in range(splits)
    )
    pairs = trials.groupby(["table", "teacher"]).mean()
    pairs["ratio"] = pairs["rules"] / pairs["CART"]
    for summary in (pairs, pairs.groupby("table").mean(), pairs.groupby("teacher").mean(), pairs.mean()):
        print(summary.round(4).to_string(), end="\n\n")
    longer = (trials["our conditions"] > trials["CART conditions"]).sum()
    print(f"More conditions than CART in {longer} of {len(trials)} trials")


def time_large_table():
    X, y = make_classification(10_000, 100, n_informative=20, n_classes=4, random_state=0)
    for name, model in TEACHERS.items():
        teacher = clone(model).fit(X, y)
        clock, processor = time.perf_counter(), time.process_time()
        RuleExtractor(teacher, max_rules=RULES).fit(X)
        clock, processor = time.perf_counter() - clock, time.process_time() - processor
        print(f"10,000 rows of 100 features, {name}: {clock:.1f} s, {processor:.1f} s of processor time")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", help="leave out to measure only the time")
    parser.add_argument("--splits", type=int, default=3)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    if arguments.folder:
        compare(arguments.folder, arguments.splits)
    time_large_table()
