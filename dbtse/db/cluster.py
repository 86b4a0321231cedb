"""Creating and configuring the private server's data directory."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import psutil

from dbtse.db.binaries import major_version
from dbtse.db.home import ROLE, Home
from dbtse.db.schema import OLDEST_POSTGRES
from dbtse.errors import ServerError

_KEPT_ENVIRONMENT = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH")


@dataclass(frozen=True)
class Cluster:
    home: Home
    bin: Path

    def run(self, program: str, *arguments: str, data: Path) -> subprocess.CompletedProcess[str]:
        """A Postgres program, as the server's user and in a clean environment."""
        environment = {name: os.environ[name] for name in _KEPT_ENVIRONMENT if name in os.environ}
        user, group = self.home.owner() or (None, None)
        return subprocess.run(
            [self.bin / program, *arguments],
            env={**environment, "PGDATA": str(data), "LC_ALL": "C", "TZ": "UTC"},
            cwd=data,
            user=user,
            group=group,
            extra_groups=None if user is None else [],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            start_new_session=True,
        )

    def prepare(self) -> None:
        """Make the directory ready for a start. The caller holds the home's lock."""
        self._check_reach()
        major = major_version(self.bin)
        if major < OLDEST_POSTGRES:
            raise ServerError(f"{self.bin} holds Postgres {major}; dbtse needs {OLDEST_POSTGRES} or later")
        if not self.home.data.exists():
            self._create(major)
        version_file = self.home.data / "PG_VERSION"
        stored = version_file.read_text().strip() if version_file.exists() else None
        if stored is None:
            raise ServerError(
                f"{self.home.data} exists but is not Postgres data. Set DBTSE_HOME to another folder"
            )
        if stored != str(major):
            raise ServerError(
                f"{self.home.data} is from Postgres {stored}, and the programs in {self.bin} are {major}."
                f" Set DBTSE_PG_BIN to Postgres {stored}, run `dbtse db backup`, and restore into a new home"
            )
        self._configure()

    def _check_reach(self) -> None:
        if owner := self.home.owner():
            for folder in (self.home.path, *self.home.path.parents, self.bin, *self.bin.parents):
                found = folder.stat()
                shift = 6 if found.st_uid == owner[0] else 3 if found.st_gid == owner[1] else 0
                if not found.st_mode >> shift & 1:
                    raise ServerError(
                        f"under root Postgres runs as another user, who cannot enter {folder}. Keep"
                        " DBTSE_HOME, DBTSE_CACHE and DBTSE_PG_BIN out of that folder, or leave them unset"
                    )

    def _hand_over(self, path: Path) -> None:
        if owner := self.home.owner():
            os.chown(path, *owner, follow_symlinks=False)

    def _create(self, major: int) -> None:
        """In a side directory that is renamed when whole, so that a crash leaves no half-made data."""
        for abandoned in self.home.path.glob("data.new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        side = Path(tempfile.mkdtemp(prefix="data.new-", dir=self.home.path))
        self._hand_over(side)
        options = ["-U", ROLE, "-E", "UTF8", "--locale=C", "--no-instructions"]
        if major >= 17:
            options += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        if not self.home.sockets:
            self.home.password_file.touch(0o600)
            self.home.password_file.write_text(secrets.token_hex(24))
            self._hand_over(self.home.password_file)
            options += ["--auth=scram-sha-256", f"--pwfile={self.home.password_file}"]
        done = self.run("initdb", *options, data=side)
        if done.returncode:
            shutil.rmtree(side, ignore_errors=True)
            raise ServerError(
                f"cannot create a database in {self.home.path}: {' '.join(done.stderr.split())}"
            )
        with (side / "postgresql.conf").open("a") as settings:
            settings.write("include '../server.conf'\n")
        if self.home.sockets:
            # Beyond the closed socket folder: under root, not even the server's own user may connect.
            (side / "pg_hba.conf").write_text("local all all peer map=owners\n")
            (side / "pg_ident.conf").write_text(f'owners "{_user_name()}" all\nowners root all\n')
        side.rename(self.home.data)

    def _configure(self) -> None:
        megabytes = psutil.virtual_memory().total >> 20
        settings = {
            **(self._socket() if self.home.sockets else self._loopback()),
            "shared_buffers": f"{min(max(megabytes // 16, 128), 1024)}MB",
            "wal_buffers": "64MB",
            "max_wal_size": "2GB",
            "wal_init_zero": "off",
            "wal_level": "minimal",
            "max_wal_senders": "0",
            "random_page_cost": "1.1",
            "jit": "off",
            # The role is named like our schema, so the default path would put the user's tables there.
            "search_path": "public, dbtse",
            # Keep articles' text out of the log, and the log short.
            "log_min_error_statement": "panic",
            "log_error_verbosity": "terse",
            "log_checkpoints": "off",
        }
        quoted = {name: value.replace("\\", "\\\\").replace("'", "''") for name, value in settings.items()}
        lines = (f"{name} = '{value}'\n" for name, value in quoted.items())
        file = self.home.path / "server.conf"
        file.write_text("# Written at each start. Override with ALTER SYSTEM.\n" + "".join(lines), "utf-8")
        file.chmod(0o644)

    def _socket(self) -> dict[str, str]:
        folder = self.home.socket_folder
        if not os.path.lexists(folder):
            folder.mkdir(0o700)
            self._hand_over(folder)
        self.home.check_socket_folder()
        return {
            "listen_addresses": "",
            "port": "5432",
            "unix_socket_directories": '"' + str(folder).replace('"', '""') + '"',
            # A killed client's statement must not hold the writers' lock to its end.
            "client_connection_check_interval": "1s",
        }

    def _loopback(self) -> dict[str, str]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = str(probe.getsockname()[1])
        self.home.port_file.write_text(port)
        return {"listen_addresses": "127.0.0.1", "port": port, "unix_socket_directories": ""}


def _user_name() -> str:
    import pwd

    return pwd.getpwuid(os.geteuid()).pw_name
