"""Keeps the logs from filling the disk."""

import os
import shutil
from contextlib import suppress

from ops.stack.folder import DataFolder

LARGEST = 50 * 2**20


def rotate(folder: DataFolder) -> None:
    """By copying, since every process keeps its log open. They append, so they go on at the new end."""
    for log in folder.logs.glob("*.log"):
        with suppress(OSError):
            if log.stat().st_size > LARGEST:
                try:
                    shutil.copyfile(log, log.with_suffix(".log.1"))
                finally:  # on a full disk most of all
                    os.truncate(log, 0)
