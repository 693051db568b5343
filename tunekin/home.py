"""Where Tunekin keeps its own data."""

import os
from pathlib import Path

import platformdirs


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def home() -> Path:
    if chosen := os.environ.get("TUNEKIN_HOME"):
        return Path(chosen).expanduser().resolve()
    # PostgreSQL does not run as root, and no other user can enter root's own folder.
    if is_root():
        return Path("/var/lib/tunekin")
    return platformdirs.user_data_path("tunekin", appauthor=False)


def make_home(folder: Path) -> None:
    """A folder that is still empty becomes Tunekin's own: private, but for the database's way in."""
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        folder.chmod(0o711 if is_root() else 0o700)
