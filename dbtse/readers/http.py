"""Fetch from the web within limits of size and time, and never from a private address unasked."""

import ipaddress
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http.client import HTTPException
from typing import BinaryIO, NamedTuple
from urllib.parse import urljoin

from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError, NewConnectionError
from urllib3.exceptions import TimeoutError as Silence
from urllib3.response import HTTPResponse
from urllib3.util import Url, parse_url

from dbtse import __version__
from dbtse.errors import InputError
from dbtse.readers import limits

AGENT = "dbtse"
SILENCE_SECONDS = 15.0
MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")


class Allowance(NamedTuple):
    size: int
    """In bytes, after decompression."""
    seconds: float


DOCUMENT = Allowance(limits.RECORD_SIZE, 60)
DOWNLOAD = Allowance(256 * limits.MIB, 300)


class FetchError(InputError):
    def __init__(self, url: str, cause: str, status: int | None = None, lasting: bool = False) -> None:
        super().__init__(f"Cannot fetch {url}: {cause}.")
        self.status = status
        self.lasting = lasting
        """Whether asking again later would be pointless."""


class Fetched(NamedTuple):
    url: str
    """After redirects."""
    changed: bool
    headers: Mapping[str, str]


def resolve(host: str, port: int) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        if ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast


def web_address(url: str) -> Url:
    try:
        parts = parse_url(url)
    except HTTPError:
        raise FetchError("that URL", "it is malformed", lasting=True) from None
    if parts.auth:
        raise FetchError(parts._replace(auth=None).url, "a URL may not hold a password", lasting=True)
    if parts.scheme not in ("http", "https") or not parts.host:
        raise FetchError(url, "it is not an http:// or https:// address", lasting=True)
    return parts


class Client:
    """Fetches one URL that the user named, and then whatever that leads to.

    The named URL may be on a private network. That host's own addresses are then the only private
    ones within reach. Each connection goes to the very address that was checked, so a name that
    resolves differently a second time gains nothing.
    """

    def __init__(self, may_be_private: bool = True) -> None:
        self._private: frozenset[str] | None = None if may_be_private else frozenset()

    @property
    def is_private(self) -> bool | None:
        """None until the named host has been resolved."""
        return None if self._private is None else bool(self._private)

    def fetch(
        self,
        url: str,
        into: BinaryIO,
        allowance: Allowance = DOCUMENT,
        headers: Mapping[str, str] | None = None,
        before_request: Callable[[str], None] = lambda url: None,
    ) -> Fetched:
        for _ in range(MOST_REDIRECTS + 1):
            web_address(url)
            before_request(url)
            with self._response(url, headers or {}, allowance.seconds) as response:
                status = response.status
                if status in _REDIRECTS and "location" in response.headers:
                    url = urljoin(url, response.headers["location"])
                    continue
                if status != 200 and not (status == 304 and headers):
                    lasting = status < 500 and status not in (408, 429)
                    raise FetchError(url, f"the server answered HTTP {status}", status, lasting)
                _copy(url, response, into, allowance.size)
            return Fetched(url, status == 200, response.headers)
        raise FetchError(url, f"it redirects more than {MOST_REDIRECTS} times", lasting=True)

    def _addresses(self, url: str, host: str, port: int) -> list[str]:
        addresses = resolve(host, port)
        private = frozenset(address for address in addresses if not is_public(address))
        if self._private is None:
            self._private = private if private == set(addresses) else frozenset()
        if not private <= self._private:
            raise FetchError(url, "it leads to a private address", lasting=True)
        return addresses

    def _connect(self, url: str, parts: Url) -> HTTPConnection:
        host, secure = str(parts.host).strip("[]"), parts.scheme == "https"
        port = parts.port or (443 if secure else 80)

        def connect(address: str) -> HTTPConnection:
            if secure:
                connection: HTTPConnection = HTTPSConnection(address, port, server_hostname=host)
            else:
                connection = HTTPConnection(address, port)
            connection.timeout = SILENCE_SECONDS
            connection.connect()
            return connection

        *others, last = self._addresses(url, host, port)[:4]
        for address in others:
            with suppress(Silence):  # which a refused connection also is
                return connect(address)
        return connect(last)

    @contextmanager
    def _response(self, url: str, headers: Mapping[str, str], seconds: float) -> Iterator[HTTPResponse]:
        parts, expired = web_address(url), threading.Event()
        sent = {"Host": str(parts.netloc), "User-Agent": f"{AGENT}/{__version__}", "Accept-Encoding": "gzip"}
        try:
            connection = self._connect(url, parts)
            with _deadline(connection, seconds, expired):
                connection.request(
                    "GET", parts.request_uri, headers={**sent, **headers}, preload_content=False
                )
                with connection.getresponse() as response:
                    yield response
        except (HTTPError, HTTPException, OSError, ValueError) as error:
            if not expired.is_set():
                raise FetchError(url, _cause(error)) from None
        if expired.is_set():
            raise FetchError(url, f"it took over {seconds:g} seconds")


@contextmanager
def _deadline(connection: HTTPConnection, seconds: float, expired: threading.Event) -> Iterator[None]:
    """A socket's own time-out never ends an answer that trickles in."""
    sock = connection.sock

    def cut() -> None:
        expired.set()
        with suppress(OSError):
            socket.socket.shutdown(sock, socket.SHUT_RDWR)

    timer = threading.Timer(seconds, cut)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        connection.close()


def _copy(url: str, response: HTTPResponse, into: BinaryIO, limit: int) -> None:
    size = 0
    for block in response.stream(64 * 1024):
        size += len(block)
        if max(size, response.length_remaining or 0) > limit:
            raise FetchError(url, f"it is over the limit of {limit // limits.MIB} MiB", lasting=True)
        into.write(block)


def _cause(error: Exception) -> str:
    if isinstance(error, NewConnectionError):
        return "the server cannot be reached"
    if isinstance(error, Silence | TimeoutError):
        return f"the server was silent for {SILENCE_SECONDS:g} seconds"
    if isinstance(error, socket.gaierror):
        return "its host name is not known"
    return f"{error.args[0] if isinstance(error, HTTPError) and error.args else error!s:.200}"
