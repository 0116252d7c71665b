"""Counts a program's instructions with callgrind."""
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path


def count_instructions(command: Sequence[str | Path], function: str, profile: Path | None = None) -> tuple[int, str]:
    """The instructions inside calls of `function`, which may hold wildcards, and what the command printed."""
    with tempfile.TemporaryDirectory() as folder:
        profile = profile or Path(folder, "callgrind.out")
        callgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={profile}", f"--toggle-collect={function}"]
        done = subprocess.run([*callgrind, *command], capture_output=True, text=True, check=False)
    total = re.search(r"Collected : (\d+)", done.stderr)
    if done.returncode != 0 or not total:
        sys.exit(f"{command[0]} failed under callgrind:\n{done.stderr}")
    if int(total[1]) == 0:
        sys.exit(f"{command[0]} never called {function}")
    return int(total[1]), done.stdout
