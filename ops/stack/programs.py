"""Installs PostgreSQL, Redis and nginx from conda-forge, with no system package manager."""

import asyncio
import os
import sys
from pathlib import Path

from filelock import FileLock

from ops.stack.folder import DataFolder
from ops.stack.progress import CannotStart, step

NEW_SITE_POSTGRES = "18"


def programs_for(folder: DataFolder) -> Path:
    """The prefix that holds the three servers, with the PostgreSQL that this folder's data needs."""
    version = folder.postgres / "PG_VERSION"
    return servers(version.read_text().strip() if version.exists() else NEW_SITE_POSTGRES)


def servers(major: str = NEW_SITE_POSTGRES) -> Path:
    specs = [f"postgresql {major}.*", "redis-server 8.*", "nginx 1.*"]
    return installed(f"with-postgresql-{major}", specs, "PostgreSQL, Redis and nginx")


def postgres_tools(major: int) -> Path:
    """The folder with this version's pg_dump and pg_restore. An older server cannot load a newer's dump."""
    if ((prefix := programs_home() / f"with-postgresql-{major}") / "installed").exists():
        return prefix / "bin"
    return installed(f"postgresql-{major}", [f"postgresql {major}.*"], f"PostgreSQL {major}'s tools") / "bin"


def installed(name: str, specs: list[str], description: str) -> Path:
    """The prefix of this name, into which the packages are installed the first time."""
    home = programs_home()
    prefix = home / name
    if (prefix / "installed").exists():
        return prefix
    # Under root, the database runs as another user, who must be able to read its programs.
    umask = os.umask(0o022)
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / "install.lock"), step(f"Installing {description}"):
            asyncio.run(_install(specs, prefix, home / "downloads"))
            (prefix / "installed").touch()
    except Exception as error:
        raise CannotStart(f"Could not install {description} from conda-forge into {home}: {error}") from error
    finally:
        os.umask(umask)
    return prefix


def programs_home() -> Path:
    if chosen := os.environ.get("UPTHREAD_PROGRAMS_DIR"):
        return Path(chosen).resolve()
    if os.geteuid() == 0:
        # Root's checkout is often under /root, which the database's user cannot enter.
        return Path("/var/cache/upthread")
    if os.access(sys.prefix, os.W_OK):
        return Path(sys.prefix) / "upthread-programs"
    return Path.home() / ".cache" / "upthread"


async def _install(specs: list[str], prefix: Path, cache: Path) -> None:
    # Imported here, so that the long-lived launcher carries the solver only on a first start.
    from rattler import Gateway, VirtualPackage, install, solve

    records = await solve(
        ["conda-forge"], specs, gateway=Gateway(cache_dir=cache), virtual_packages=VirtualPackage.detect()
    )
    await install(records, target_prefix=prefix, cache_dir=cache, show_progress=False)
