"""Postgres and pgvector for the private server: the user's own, or conda-forge's, fetched on first use."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from dbtse.contracts.toolkit import Progress
from dbtse.db.home import is_root, make_reachable
from dbtse.errors import ServerError

MAJOR = 18


def postgres_bin(progress: Progress) -> Path:
    if own := os.environ.get("DBTSE_PG_BIN"):
        if not shutil.which("pg_ctl", path=own):
            raise ServerError(f"DBTSE_PG_BIN is {own}, but there is no pg_ctl in that folder")
        return Path(own).absolute()
    return installed(MAJOR, progress)


def major_version(folder: Path) -> int:
    said = subprocess.run([folder / "pg_ctl", "--version"], capture_output=True, text=True).stdout
    if not (number := re.search(r"\d+", said)):
        raise ServerError(f"{folder / 'pg_ctl'} does not run on this machine")
    return int(number[0])


def installed(major: int, progress: Progress) -> Path:
    """The folder of conda-forge's programs for a major version."""
    prefix = _cache() / f"postgres-{major}"
    complete = prefix / "complete"
    if not complete.exists():
        make_reachable(prefix.parent)
        label = f"Installing Postgres {major} and pgvector from conda-forge (once)"
        with progress.stage(label), FileLock(prefix.with_suffix(".lock")):
            if not complete.exists():
                _install_apart(major, prefix)
                complete.touch()
    return prefix / ("Library/bin" if os.name == "nt" else "bin")


def _cache() -> Path:
    from platformdirs import site_cache_path, user_cache_path

    if given := os.environ.get("DBTSE_CACHE"):
        return Path(given).expanduser().absolute()
    return site_cache_path("dbtse") if is_root() else user_cache_path("dbtse")


def _install_apart(major: int, prefix: Path) -> None:
    """In a process of its own, which has its own event loop, and a umask that lets the server's user read."""
    shutil.rmtree(prefix, ignore_errors=True)
    command = [sys.executable, "-P", "-m", __name__, str(major), str(prefix)]
    done = subprocess.run(command, capture_output=True, text=True, umask=0o022)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise ServerError(
            f"cannot install Postgres from conda-forge ({cause}). Without a network, set DBTSE_PG_BIN to the"
            " bin folder of a Postgres that has pgvector, or DBTSE_DATABASE_URL to a server"
        )


async def _install(major: int, prefix: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    downloads = prefix.with_suffix(".downloads")
    records = await solve(
        ["conda-forge"],
        [f"postgresql {major}.*", "pgvector >=0.7"],
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    shutil.rmtree(downloads)


if __name__ == "__main__":
    import asyncio

    asyncio.run(_install(int(sys.argv[1]), Path(sys.argv[2])))
    # The library's threads can crash an interpreter that is shutting down.
    os._exit(0)
