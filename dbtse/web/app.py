"""The reading room as a WSGI application: who may ask, what every answer carries, and how failures look."""

from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, Response, request, url_for
from werkzeug.exceptions import HTTPException

from dbtse.errors import DbtseError, InputError
from dbtse.pipeline.read_only import ReadOnlySessions
from dbtse.web import archive_pages, news_pages
from dbtse.web.markup import environment
from dbtse.web.visit import link, render

_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_EVERY_ADDRESS = {"0.0.0.0", "::"}
_HEADERS = {
    # No page has a script. The plots are placed and coloured by style attributes.
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; style-src-attr 'unsafe-inline'; "
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def create_app(sessions: ReadOnlySessions, hosts: Iterable[str] = ()) -> Flask:
    """It answers to loopback names and to `hosts`, where 0.0.0.0 or :: stands for any numeric address."""
    app, templates = Flask(__name__), environment()
    templates.globals.update(url_for=url_for, request=request, link=link)
    app.extensions.update(sessions=sessions, templates=templates)
    app.register_blueprint(news_pages.pages)
    app.register_blueprint(archive_pages.pages)
    known = _LOOPBACK | {host.lower().strip("[]") for host in hosts}

    @app.before_request
    def check_request() -> Response | None:
        if not _is_known(request.headers.get("Host", ""), known):
            # Another site can point its own name at this address, and would then be let in to read.
            advice = "This server does not answer to that name. To add one: dbtse serve --allow-host NAME\n"
            return Response(advice, 400, mimetype="text/plain")
        if any("\x00" in value for _, value in request.args.items(multi=True)):
            raise InputError("the address holds a NUL character")
        return None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        page = render("problem.html", heading=error.name, message=error.description)
        return Response(page, error.code, error.get_headers())

    @app.errorhandler(DbtseError)
    def failed(error: DbtseError) -> Response:
        is_input = isinstance(error, InputError)
        heading = "That cannot be shown" if is_input else "The archive cannot be read"
        message = str(error)[:1].upper() + str(error)[1:]
        page = render("problem.html", heading=heading, message=message, is_down=not is_input)
        return Response(page, 400 if is_input else 503)

    return app


def _is_known(header: str, known: set[str]) -> bool:
    with suppress(ValueError):
        name = urlsplit(f"//{header}").hostname or ""
        return name in known or bool(known & _EVERY_ADDRESS and ip_address(name))
    return False
