"""What a run was made with."""

import json
import platform
import subprocess
from importlib import metadata
from pathlib import Path

LIBRARIES = (
    "sunwise",
    "numpy",
    "numba",
    "torch",
    "stable-baselines3",
    "sb3-contrib",
    "pettingzoo",
    "gymnasium",
)


def versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: metadata.version(name) for name in LIBRARIES}}


def commit() -> str | None:
    """The commit of a checkout (with `-dirty` after edits) or of an install from git; None for a wheel."""
    root = Path(__file__).resolve().parents[2]
    if (root / ".git").exists():
        command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
        try:
            return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
        except (OSError, subprocess.CalledProcessError):
            return None
    source = json.loads(metadata.distribution("sunwise").read_text("direct_url.json") or "{}")
    return source.get("vcs_info", {}).get("commit_id")
