"""Runs the application in several processes, on gunicorn."""

import socket

from flask import Flask
from gunicorn.app.base import BaseApplication

from eyedesk.web.current import start_up
from eyedesk.web.server import THREADS


class Workers(BaseApplication):
    def __init__(self, app: Flask, listener: socket.socket, count: int) -> None:
        self._app = app
        self._settings = {
            "bind": f"fd://{listener.detach()}",
            "workers": count,
            "threads": THREADS,
            "loglevel": "warning",
            "forwarded_allow_ips": "",  # `proxy.trust` decides whose headers are believed
            "control_socket_disable": True,
        }
        app.config["CLINIC"].database.close()  # a connection must not be shared across a fork
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        """Called in each worker, which may be replacing one that died long after the start."""
        start_up(self._app)
        return self._app
