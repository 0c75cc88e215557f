"""The folder that holds one site's data."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ops.stack.progress import CannotStart


@dataclass(frozen=True)
class DataFolder:
    root: Path

    @property
    def run(self) -> Path:
        """Locks, generated configuration and whatever else means nothing once the site has stopped."""
        return self.root / "run"

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    @property
    def postgres(self) -> Path:
        return self.root / "postgres"

    @property
    def stores_env(self) -> Path:
        """Where to find PostgreSQL and Redis. It exists only while they are up and migrated."""
        return self.run / "stores.env"

    @property
    def secret_key(self) -> Path:
        return self.root / "secret_key"

    @property
    def restored_settings(self) -> Path:
        """The settings of the site that a backup was taken from. Only the operator reads them."""
        return self.root / "restored-settings.env"

    @property
    def unfinished_restore(self) -> Path:
        """While it exists, the folder holds a part of a backup and nothing else."""
        return self.root / "unfinished-restore"

    def create(self) -> None:
        try:
            if self.unfinished_restore.exists():
                raise CannotStart(
                    f"A restore into {self.root} has not finished. Wait for it, or run restore again."
                )
            self.create_folders()
            with FileLock(self.run / "secret.lock"):
                if not self.secret_key.exists():
                    write_private(self.secret_key, secrets.token_urlsafe(50))
        except OSError as error:
            raise self.unusable(error) from error

    def create_folders(self) -> None:
        for path in (self.root, self.run, self.logs, self.root / "media"):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def unusable(self, error: OSError) -> CannotStart:
        return CannotStart(f"Cannot use {self.root} as the data folder: {error.strerror}.")

    def try_lock(self, name: str) -> FileLock | None:
        lock = FileLock(self.run / f"{name}.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return lock


def write_private(path: Path, text: str) -> None:
    """Write a file that only its owner can read and that nobody finds half written."""
    draft = path.with_name(f"{path.name}.new")
    draft.touch(mode=0o600)
    try:
        draft.write_text(text)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
