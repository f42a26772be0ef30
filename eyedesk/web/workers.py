"""Runs the server in this process, or in several that share one listening socket."""

import faulthandler
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from flask import Flask

from eyedesk.web.current import start_up
from eyedesk.web.lanes import STOP_SECONDS
from eyedesk.web.server import Server

FROZEN_SECONDS = 60
_RESTART_SECONDS = 0.5  # so that a worker that cannot start is not forked without pause
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

log = logging.getLogger(__name__)


def serve(app: Flask, listener: socket.socket, workers: int) -> None:
    """Serve until SIGTERM or Ctrl+C. Several workers are forked, which Windows cannot do."""
    for number in _STOP_SIGNALS:
        signal.signal(number, _stop)
    if workers == 1:
        _work(app, listener)
    else:
        _supervise(app, listener, workers)


def _stop(*_: object) -> None:
    # A worker may be told twice, by the terminal and by its parent. Its requests should still finish.
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    sys.exit()


def _work(app: Flask, listener: socket.socket) -> None:
    start_up(app)
    Server(app, listener).run()


def _supervise(app: Flask, listener: socket.socket, count: int) -> None:
    app.config["CLINIC"].database.close()  # a connection must not be shared across a fork
    workers: list[BaseProcess] = []
    try:
        while True:
            while len(workers) < count:
                # A stop in the middle of a fork would be lost, or would leave a worker off the list.
                signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
                worker = multiprocessing.get_context("fork").Process(target=_forked, args=(app, listener))
                worker.start()
                workers.append(worker)
                signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
            wait([worker.sentinel for worker in workers])
            time.sleep(_RESTART_SECONDS)
            for dead in [worker for worker in workers if not worker.is_alive()]:
                log.error("worker %s ended with status %s; starting another", dead.pid, dead.exitcode)
                workers.remove(dead)
    finally:
        _stop_all(workers)


def _stop_all(workers: list[BaseProcess]) -> None:
    for worker in workers:
        worker.terminate()
    deadline = time.monotonic() + 2 * STOP_SECONDS
    for worker in workers:
        worker.join(max(0, deadline - time.monotonic()))
        if worker.is_alive():
            log.error("worker %s did not stop; killing it", worker.pid)
            worker.kill()


def _forked(app: Flask, listener: socket.socket) -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    threading.Thread(target=_watch, name="watchdog", daemon=True).start()
    _work(app, listener)


def _watch() -> None:
    """End this worker if its interpreter freezes, or if its parent is killed and it would keep the port."""
    parent = multiprocessing.parent_process()
    assert parent
    while parent.is_alive():
        faulthandler.dump_traceback_later(FROZEN_SECONDS, exit=True)  # its timer needs no interpreter
        parent.join(FROZEN_SECONDS / 10)
    os.kill(os.getpid(), signal.SIGTERM)
