"""Applies the bundled rules with eyedesk, and with the fastest of four independent engines.

Every side gets the same cases with its rules already loaded.
"""

import json
from functools import partial

import datalogic_py

from benchmarks.harness import Measurement, take_turns
from eyedesk import Assessor
from eyedesk.assessment.rule_sets import rule_set
from eyedesk.rules import export
from eyedesk.rules.records import encode
from tests.rules import engines

CASES = 5000
SAMPLE = 25  # of the cases, for finding the fastest engine


def measurements(scale, data):
    for job in ("triage", "diagnosis"):
        rules = rule_set(Assessor(), job)
        cases, work = engines.generate_cases(rules, CASES * scale), f"{len(rules.rules)} {job} rules"
        if scale == 1:
            name, engine = fastest(rules, cases[:: len(cases) // SAMPLE])
            ours, theirs = take_turns(partial(each, rules.decide, cases), partial(each, engine, cases))
            yield Measurement(work, "Python", "1 record", ours / len(cases), name, theirs / len(cases))
        # In bulk each side has its input in its own form: a matrix for us, parsed handles for datalogic.
        engine = datalogic_py.Engine()
        handles = [datalogic_py.DataHandle(json.dumps(case)) for case in cases]
        peer = partial(engine.session().evaluate_batch, engine.compile(export(rules, "jsonlogic")), handles)
        ours, theirs = take_turns(partial(rules.fired, encode(rules.schema, cases)), peer, rounds=3)
        yield Measurement(work, "Python", f"{len(cases):,} records", ours, "datalogic", theirs)


def each(run, cases):
    return list(map(run, cases))


def fastest(rules, sample):
    started = {name: engines.start(rules, name) for name in engines.ENGINES}
    for name, engine in started.items():
        assert each(engine, sample) == [rules.decide(case).then for case in sample], f"{name} disagrees"
    times = take_turns(*(partial(each, engine, sample) for engine in started.values()), rounds=3)
    return list(started.items())[times.index(min(times))]
