"""PostgreSQL refuses to run as root, so under root the stores get a system user of their own."""

import os
import pwd
import subprocess
from pathlib import Path
from typing import Any

from ops.stack.progress import CannotStart, console

# Not `nobody`: every other daemon that runs as nobody could then open the database.
NAME = "upthread-stores"


def popen_options() -> dict[str, Any]:
    if os.geteuid() != 0:
        return {}
    account = _account()
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


def hand_over(folder: Path) -> None:
    if os.geteuid() != 0:
        return
    account = _account()
    if folder.stat().st_uid != account.pw_uid:
        # The folder itself comes last, so that an interrupted hand-over is repeated.
        for path in [*folder.rglob("*"), folder]:
            os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)


def _account() -> pwd.struct_passwd:
    try:
        return pwd.getpwnam(NAME)
    except KeyError:
        console.print(f"Adding the system user {NAME}, because PostgreSQL does not run as root.")
    try:
        options = ["--system", "--no-create-home", "--home-dir", "/nonexistent", "--shell", "/bin/false"]
        subprocess.run(["/usr/sbin/useradd", *options, NAME], check=False)
        return pwd.getpwnam(NAME)
    except (OSError, KeyError) as error:
        raise CannotStart(f"Could not add the user {NAME}: add it, or run as an ordinary user.") from error
