"""Where the private server keeps its files, whose they are, and how to reach it."""

import os
import stat
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

from dbtse.errors import ServerError

ROLE = "dbtse"
_LONGEST_SOCKET_FOLDER = 85
_SERVER_USERS = ("postgres", "daemon", "nobody")


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def make_reachable(folder: Path) -> None:
    """Create the folder so that the server's user can pass through. Folders that exist keep their modes."""
    try:
        for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
            missing.mkdir(exist_ok=True)
            missing.chmod(0o755 if is_root() else 0o700)
    except OSError as error:
        raise ServerError(f"cannot create {folder}: {error.strerror}") from None


@dataclass(frozen=True)
class Home:
    path: Path
    sockets: bool = os.name != "nt"
    """Without Unix sockets the server listens on loopback, behind a random password."""

    @classmethod
    def from_environment(cls) -> Self:
        if given := os.environ.get("DBTSE_HOME"):
            return cls(Path(given).expanduser().resolve())
        if is_root():
            return cls(Path("/var/lib/dbtse"))
        from platformdirs import user_data_path

        return cls(user_data_path("dbtse").resolve())

    @property
    def data(self) -> Path:
        return self.path / "data"

    @property
    def password_file(self) -> Path:
        return self.path / "password"

    @property
    def port_file(self) -> Path:
        return self.path / "port"

    @property
    def socket_folder(self) -> Path:
        """In the home, unless that path is too long for a socket or holds libpq's host separator."""
        inside = self.path / "socket"
        if len(os.fsencode(inside)) <= _LONGEST_SOCKET_FOLDER and "," not in str(inside):
            return inside
        return Path(f"/tmp/dbtse-{os.geteuid()}-{zlib.crc32(os.fsencode(self.path)):08x}")

    def owner(self) -> tuple[int, int] | None:
        """The user and group to run the server as, when we are root, whom Postgres refuses."""
        if not is_root():
            return None
        import pwd

        if self.data.exists() and (found := self.data.stat()).st_uid:
            return found.st_uid, found.st_gid
        for name in _SERVER_USERS:
            try:
                user = pwd.getpwnam(name)
            except KeyError:
                continue
            return user.pw_uid, user.pw_gid
        raise ServerError(
            f"Postgres refuses root, and none of {', '.join(_SERVER_USERS)} exists to run it as"
        )

    def check_socket_folder(self) -> None:
        """Whoever could write there could pose as the server."""
        found = self.socket_folder.lstat()
        owner, _ = self.owner() or (os.geteuid(), None)
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != owner or found.st_mode & 0o077:
            raise ServerError(
                f"{self.socket_folder} is open to others or is someone else's. Remove it and try again"
            )

    def url(self, database: str) -> str:
        """Raises FileNotFoundError where the server has never started."""
        if self.sockets:
            self.check_socket_folder()
            return f"postgresql://{ROLE}@/{database}?host={quote(str(self.socket_folder))}&port=5432"
        password, port = self.password_file.read_text(), self.port_file.read_text()
        return f"postgresql://{ROLE}:{password}@127.0.0.1:{port}/{database}"
