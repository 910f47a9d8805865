"""Starting and stopping."""

import mimetypes
import secrets
import socket
import threading
import webbrowser
from contextlib import suppress
from typing import Any

import click
from flask import Flask
from werkzeug.serving import WSGIRequestHandler, make_server

from sheetaudit.app import guards, pages, uploads, words
from sheetaudit.app.cases import Cases
from sheetaudit.app.folder import private_folder
from sheetaudit.errors import InputError, plural
from sheetaudit.stopping import handle_signals

_LOOPBACK = "127.0.0.1"
# The Windows registry may call these plain text, which a browser then refuses.
_KINDS = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class _Unlogged(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """Every address holds the secret."""


def create(cases: Cases, secret: str, port: int) -> Flask:
    """The secret is in the path and not in a cookie, which a browser would also send to every other local port."""
    app = Flask("sheetaudit.app", static_url_path=f"/{secret}/static")
    app.extensions["cases"] = cases
    app.request_class = uploads.request_class(cases.folder)
    app.config["MAX_CONTENT_LENGTH"] = uploads.LIMIT
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(worded=words.worded, plural=plural, size=words.size, thousands="{:,}".format)
    app.jinja_env.globals.update(limit=uploads.LIMIT, too_large=uploads.TOO_LARGE, words=words)
    guards.install(app, secret, port)
    app.register_blueprint(pages.blueprint, url_prefix=f"/{secret}")
    return app


def run(port: int, open_browser: bool) -> None:
    handle_signals()
    for suffix, kind in _KINDS.items():
        mimetypes.add_type(kind, suffix)
    secret = secrets.token_urlsafe(24)
    with _listening(port) as listener, private_folder() as folder, Cases(folder) as cases:
        port = listener.getsockname()[1]
        app = create(cases, secret, port)
        server = make_server(_LOOPBACK, port, app, threaded=True, request_handler=_Unlogged, fd=listener.fileno())
        address = f"http://{_LOOPBACK}:{port}/{secret}/"
        with suppress(KeyboardInterrupt):
            click.echo(f"sheetaudit is running on this computer only, at\n\n  {address}\n")
            click.echo("Keep this window open while you work. Press Ctrl-C to stop.")
            if open_browser:
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            server.serve_forever()
    with suppress(OSError):  # the terminal may be gone
        click.echo("Stopped. The app's copies of your files are deleted.")


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except (OSError, OverflowError):
        raise InputError(f"Port {port} is in use or not allowed. Leave out --port to take any free one.") from None
