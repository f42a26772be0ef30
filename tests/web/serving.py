"""Runs a serving command in a process of its own."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile

PATIENCE = 30  # seconds after which something that should happen is taken never to


@dataclass
class Served:
    process: subprocess.Popen
    site: str
    printed: str

    def connect(self):
        return socket.create_connection(("127.0.0.1", int(self.site.rpartition(":")[2])), PATIENCE)

    def workers(self):
        listed = subprocess.run(["ps", "-A", "-o", "ppid=,pid="], capture_output=True, text=True, check=True)
        pairs = (map(int, line.split()) for line in listed.stdout.splitlines())
        return {pid for parent, pid in pairs if parent == self.process.pid}


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def started(*arguments, until="running at", constants=None, **environment):
    """Gives the `Served` command, then checks that SIGTERM stops all of it cleanly.

    `constants` replaces some of eyedesk's, such as {"web.connections.STALL_SECONDS": 1}.
    """
    program = "import datetime; from unittest.mock import patch; " if constants else ""
    program += "".join(f"patch('eyedesk.{name}', {to!r}).start(); " for name, to in (constants or {}).items())
    program += "from eyedesk.cli import main; main()"
    command = [sys.executable, "-c", program, *arguments, "--port", "0"]
    inherited = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    with (
        TemporaryFile("w+") as log,  # a pipe that filled would stop the server
        subprocess.Popen(
            command, text=True, env=inherited | environment, stdout=subprocess.PIPE, stderr=log
        ) as process,
    ):
        try:
            printed = ""
            while until not in printed:
                printed += next(process.stdout)
            yield Served(process, re.search(r"http://[\d.:]+", printed)[0], printed)
        finally:
            process.terminate()
            try:
                process.communicate(timeout=PATIENCE)  # its output ends only once every worker has gone too
            finally:
                process.kill()
        log.seek(0)
        complaints = log.read()
        assert "Traceback" not in complaints, complaints
        assert "did not stop" not in complaints


@contextmanager
def running(*arguments, until, **environment):
    """Gives the command's address, and what it printed before the line that holds `until`."""
    with started(*arguments, until=until, **environment) as served:
        yield served.site, served.printed
