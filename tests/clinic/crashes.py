"""Kills a real server while nurses are saving visits, and counts what was lost."""

import http.client
import os
import random
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from urllib.parse import urlencode

from sqlalchemy import select

from eyedesk.clinic import Clinic, Database
from eyedesk.clinic.storage.tables import AuditEntry, Patient, StoredAssessment, Visit
from tests.clinic.samples import PASSWORD, employ

_PATIENCE = 120  # seconds


@dataclass(frozen=True)
class Tally:
    acknowledged: int
    interrupted: int  # saves that were in flight at a kill, and were sent again
    lost: int
    duplicated: int
    incomplete: int


class _Server:
    def __init__(self, url):
        self._environment = os.environ | {"EYEDESK_DATABASE_URL": url}
        self.up = threading.Event()

    def start(self):
        command = [sys.executable, "-c", "from eyedesk.cli import main; main()", "serve", "--port", "0"]
        self._process = subprocess.Popen(
            command, env=self._environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        self._port = int(re.search(r"127\.0\.0\.1:(\d+)", self._process.stdout.readline())[1])
        self.up.set()

    def kill(self):
        self.up.clear()
        self._process.kill()
        self._process.communicate()

    def request(self, path, cookie="", fields=None):
        headers = {"Cookie": cookie, "Content-Type": "application/x-www-form-urlencoded"}
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=_PATIENCE)) as connection:
            connection.request("POST" if fields else "GET", path, fields and urlencode(fields), headers)
            response = connection.getresponse()
            return response, response.read().decode()


def _sign_in(server):
    response, page = server.request("/staff/sign-in")
    token = re.search(r'name="csrf_token" value="([^"]+)"', page)[1]
    fields = {"csrf_token": token, "sign-in-username": "nurse", "sign-in-password": PASSWORD}
    response, _ = server.request("/staff/sign-in", response.getheader("Set-Cookie").partition(";")[0], fields)
    return response.getheader("Set-Cookie").partition(";")[0], token


def crash_while_writing(url, *, kills, writers, after_kill=lambda number: None):
    """Each writer saves one new patient after another, and sends a save again until it is acknowledged."""
    with closing(Database(url)) as database:
        employ(Clinic(database), "nurse")
    server, done, chance = _Server(url), threading.Event(), random.Random(0)
    acknowledged, interrupted = {}, []

    def write(writer):
        for number in count():
            name = f"writer {writer} patient {number}"
            fields = {
                "csrf_token": token,
                "key": name,
                "name": name,
                "q-chemical_splash": "yes",
                "shown": "red",
            }
            while name not in acknowledged:
                if done.is_set():
                    return
                if not server.up.wait(0.1):
                    continue
                try:
                    response, _ = server.request("/staff/intake", cookie, fields)
                except (OSError, http.client.HTTPException):
                    interrupted.append(name)
                    continue
                assert response.status == 303, f"a save was answered with {response.status}"
                acknowledged[name] = int(response.getheader("Location").rpartition("/")[2])

    def wait_for_saves():
        wanted, deadline = len(acknowledged) + writers, time.monotonic() + _PATIENCE
        while len(acknowledged) < wanted:
            assert time.monotonic() < deadline, "the server stopped saving"
            for failed in (job for job in jobs if job.done()):
                failed.result()
            time.sleep(0.01)

    server.start()
    with ThreadPoolExecutor(writers) as pool:
        try:
            cookie, token = _sign_in(server)
            jobs = [pool.submit(write, writer) for writer in range(writers)]
            for number in range(kills):
                wait_for_saves()
                time.sleep(chance.uniform(0, 0.5))
                server.kill()
                after_kill(number)
                server.start()
            wait_for_saves()
            done.set()
            for job in jobs:
                job.result()
        finally:
            done.set()
            server.kill()
    return _tally(url, acknowledged, len(set(interrupted)))


def _tally(url, acknowledged, interrupted):
    with closing(Database(url)) as database, database.reading() as session:
        stored = dict(session.execute(select(Visit.id, Patient.name).join(Visit.patient)).all())
        names = Counter(session.scalars(select(Patient.name)))
        assessed = set(session.scalars(select(StoredAssessment.visit_id)))
        audited = set(session.scalars(select(AuditEntry.visit_id).filter_by(action="created a visit")))
    return Tally(
        acknowledged=len(acknowledged),
        interrupted=interrupted,
        lost=sum(stored.get(id) != name for name, id in acknowledged.items()),
        duplicated=names.total() - len(names),
        incomplete=len(stored.keys() - (assessed & audited)),
    )
