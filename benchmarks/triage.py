"""Triage with its differential, against the bare probabilities of ten scikit-learn MLPs of the same size.

The peer borrows eyedesk's encoding of the answers, except on the command line, where pandas does it.
"""

import json
import pickle
import selectors
import socket
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from flask import Flask, request

from benchmarks.harness import Measurement, clinic, eyedesk, script, serving, take_turns
from benchmarks.million_rows import write_patients
from benchmarks.peers import MEMBERS, fit_mlp, fitted_mlps, stacked
from eyedesk import Assessor
from eyedesk.answers.cohort import simulate
from eyedesk.web import create_app
from tests.web.patients import go_through
from tests.web.visitor import Visitor

PEER = "ten scikit-learn MLPs"
PATH = "/api/v1/assess"
PATIENTS = 3000
REQUESTS_A_ROUND = 300
PEER_COMMAND = """
import pickle, sys, numpy as np, pandas as pd
columns, mlps = pickle.load(open(sys.argv[1], "rb"))
table = pd.read_csv(sys.argv[2], index_col="id")
rows = pd.get_dummies(table).reindex(columns=columns).astype(float).fillna(0).to_numpy()
shares = np.mean([mlp.predict_proba(rows) for mlp in mlps], axis=0)
pd.DataFrame(shares, table.index).assign(level=shares.argmax(axis=1)).to_csv(sys.argv[3])
"""


def measurements(scale, data):
    assessor = Assessor()
    matrix = simulate(assessor.knowledge, PATIENTS, seed=2027).matrix
    patients = [assessor.knowledge.schema.record(row) for row in matrix]
    if scale == 1:
        yield from in_python(assessor, patients, matrix)
        yield Measurement("`eyedesk --help`", "command line", "", take_turns(eyedesk("--help"))[0], limit=0.3)
    yield from on_the_command_line([1, 1000] if scale == 1 else [1000 * scale])
    with clinic() as ours, serving(peer_app) as theirs:
        works = (load(client.port, patients, scale) for client in (ours, theirs))
        seconds, peer = (time / REQUESTS_A_ROUND for time in take_turns(*works, rounds=11))
        yield Measurement("Assess", "HTTP", f"{scale} at once", seconds, f"{PEER} in Flask", peer)
        if scale == 1:
            yield on_the_page(assessor, patients[:100], ours, theirs)


def in_python(assessor, patients, matrix):
    mlps, answers = fitted_mlps(assessor), cycle(patients)
    rows = cycle(assessor.triage.features(matrix).astype(float)[:, None])

    def peer():
        row = next(rows)
        return [mlp.predict_proba(row) for mlp in mlps]

    bare, row = stacked(mlps), next(rows)
    np.testing.assert_allclose(bare(row), [mlp.predict_proba(row) for mlp in mlps], atol=1e-9)
    # Each patient is met once, so no answer comes from a cache.
    seconds, peer_seconds, bare_seconds = take_turns(
        lambda: assessor.assess(next(answers)).to_dict(), peer, lambda: bare(next(rows)), rounds=29, each=100
    )
    yield Measurement("Assess", "Python", "1 patient", seconds, PEER, peer_seconds)
    # Most of scikit-learn's time goes on checking its input. This is the arithmetic alone, and not a target.
    yield Measurement(
        "Assess", "Python", "1 patient", seconds, "the ten stacked in NumPy", bare_seconds, aim=0
    )


def on_the_command_line(sizes):
    with TemporaryDirectory() as folder:
        source, output, model = (Path(folder, name) for name in ("in.csv", "out.csv", "peer.pickle"))
        write_patients(source, 1000)
        rows = pd.get_dummies(pd.read_csv(source, index_col="id")).astype(float).fillna(0)
        mlps = [fit_mlp(rows.to_numpy(), np.arange(1000) % 4, 3, seed) for seed in range(MEMBERS)]
        model.write_bytes(pickle.dumps((list(rows), mlps)))
        for size in sizes:
            write_patients(source, size)
            ours = [eyedesk(verb, source, "--output", output) for verb in ("triage", "diagnose")]
            *times, peer = take_turns(*ours, script(PEER_COMMAND, model, source, output), rounds=3)
            for work, seconds in zip(("Triage", "Diagnose"), times, strict=True):
                yield Measurement(
                    f"{work} a file", "command line", f"{size:,} row{'s' * (size > 1)}", seconds, PEER, peer
                )


def on_the_page(assessor, patients, ours, theirs):
    """The last form that each patient sends, whose reply is their result."""
    app, forms = create_app(assessor), []
    app.before_request(lambda: forms.__setitem__(-1, request.form.to_dict(flat=False)))
    visitor = Visitor(app)
    for patient in patients:
        forms.append({})
        visitor.open()
        go_through(visitor, patient)
    sent, plain = cycle(forms), cycle({k: "|".join(v) or "none" if isinstance(v, list) else v
                                       for k, v in patient.items()} for patient in patients)  # fmt: skip
    works = (lambda: ours.page("/questions", next(sent)), lambda: theirs.page("/questions", next(plain)))
    seconds, peer = take_turns(*works, each=len(forms))
    return Measurement("A patient's result", "page", "1 patient", seconds, f"{PEER} in Flask", peer)


def peer_app():
    app, assessor = Flask("peer"), Assessor()
    mlps = fitted_mlps(assessor)
    page = app.jinja_env.from_string(
        "<!doctype html><title>Result</title><h1>{{ level }}</h1>{{ probabilities }}"
    )

    def assess(answers):
        row = assessor.triage.features(assessor.reader.row(answers)).astype(float)
        shares = np.mean([mlp.predict_proba(row)[0] for mlp in mlps], axis=0)
        return {"level": str(mlps[0].classes_[shares.argmax()]), "probabilities": shares.tolist()}

    app.add_url_rule(PATH, "api", lambda: assess(request.json["answers"]), methods=["POST"])
    app.add_url_rule("/questions", "page", lambda: page.render(assess(request.form)), methods=["POST"])
    return app


def load(port, patients, connections):
    """A round of requests, with one always under way on each connection. Bare sockets cost the least."""
    head = f"POST {PATH} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    bodies = [json.dumps({"answers": answers}) for answers in patients]
    messages = cycle([f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode() for body in bodies])

    def run():
        with selectors.DefaultSelector() as ready:
            for _ in range(connections):
                client = socket.create_connection(("127.0.0.1", port))
                ready.register(client, selectors.EVENT_READ, client.makefile("rb"))
                client.sendall(next(messages))
            unsent = REQUESTS_A_ROUND - connections
            while ready.get_map():
                for key, _ in ready.select():
                    read_reply(key.data)
                    if unsent > 0:
                        key.fileobj.sendall(next(messages))
                        unsent -= 1
                    else:
                        ready.unregister(key.fileobj)
                        key.data.close()
                        key.fileobj.close()

    return run


def read_reply(reader):
    assert b" 200 " in reader.readline()
    headers = dict(line.lower().split(b":", 1) for line in iter(reader.readline, b"\r\n"))
    assert b'"level"' in reader.read(int(headers[b"content-length"]))
