"""Runs a serving command in a process of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def running(*arguments, until, **environment):
    """Gives the command's address, and what it printed before the line that holds `until`."""
    command = [sys.executable, "-c", "from eyedesk.cli import main; main()", *arguments, "--port", "0"]
    inherited = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, env=inherited | environment, **pipes) as server:
        try:
            printed = ""
            while until not in printed:
                printed += next(server.stdout)
            yield re.search(r"http://[\d.:]+", printed)[0], printed
        finally:
            server.terminate()
        try:
            _, complaints = server.communicate(timeout=20)
        finally:
            server.kill()
        assert "Traceback" not in complaints
        assert "Worker" not in complaints  # gunicorn names one that did not stop cleanly
