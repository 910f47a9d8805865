"""Who may ask, and what a page may load."""

import secrets

from flask import Flask, Response, render_template, request
from werkzeug.exceptions import HTTPException

from sheetaudit.app.uploads import TOO_LARGE

_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'self'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # with no-referrer, a form's own Origin would be "null"
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_REFUSED = "Open the whole address that sheetaudit printed when it started. It is different each time."
_PROBLEMS = {
    404: "There is nothing here. The files of this audit may have been deleted.",
    409: "This audit has changed since that page was shown, perhaps in another tab, so nothing was done.",
    413: TOO_LARGE,
}


def install(app: Flask, secret: str, port: int) -> None:
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    @app.before_request
    def admit() -> Response | None:
        host, offered = request.headers.get("Host"), request.path.split("/")[1]
        is_ours = host in hosts and request.headers.get("Origin") in (None, f"http://{host}")
        if is_ours and secrets.compare_digest(offered.encode(), secret.encode()):
            return None
        # As plain text, since the links of a page would give the secret away.
        return Response(_REFUSED, 403, mimetype="text/plain")

    app.after_request(_with_headers)
    app.register_error_handler(Exception, _problem)


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _problem(error: Exception) -> tuple[str, int]:
    """Left to itself, Flask logs the address and the error's text."""
    status = (error.code or 500) if isinstance(error, HTTPException) else 500
    if isinstance(error, OSError):
        text = f"The files could not be kept on this computer ({error.strerror}). Is its disk full?"
    else:
        text = _PROBLEMS.get(status, f"That did not work ({type(error).__name__}). Go back and try again.")
    return render_template("problem.html", text=text, back=(request.view_args or {}).get("key"), status=status), status
