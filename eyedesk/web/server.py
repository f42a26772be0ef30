"""Runs the application on waitress."""

import errno
import logging
import socket

from flask import Flask
from waitress.server import BaseWSGIServer, create_server

from eyedesk.errors import InputError
from eyedesk.web.security import MAX_UPLOAD_MEGABYTES

# Waitress spools a whole body to disk before the application can apply its own, smaller limits.
MAX_BODY_BYTES = (MAX_UPLOAD_MEGABYTES + 1) * 1_000_000
THREADS = 4


def bind(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"port {port} is already in use; choose another with --port") from None
        raise InputError(f"cannot listen on {host}, port {port}: {error.args[-1]}") from None


def listen(app: Flask, host: str, port: int) -> BaseWSGIServer:
    """A server that is bound and ready to `run`. It keeps no access log."""
    return server_on(bind(host, port), app)


def server_on(listener: socket.socket, app: Flask) -> BaseWSGIServer:
    # A few requests waiting their turn is normal, and waitress would warn of each.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    return create_server(
        app,
        sockets=[listener],
        ident="eyedesk",
        threads=THREADS,
        max_request_body_size=MAX_BODY_BYTES,
        clear_untrusted_proxy_headers=False,  # nothing reads them unless `proxy.trust` believes the sender
    )


def address_of(server: BaseWSGIServer | socket.socket) -> str:
    host, port, *_ = (server if isinstance(server, socket.socket) else server.socket).getsockname()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"
