"""Starts a target's runner and reads its answers."""
import os
import subprocess
from pathlib import Path

from targets import Target

TIMEOUT_SECONDS = 1200
WINE = {"WINEPREFIX": str(Path("build-windows/wine").resolve()), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree="}


class Failure(Exception):
    """A check did not hold, or could not be made."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise Failure(message)


def output_of(*command: str | Path, environment: dict[str, str] | None = None) -> str:
    shown = " ".join(map(str, command[:8]))
    try:
        result = subprocess.run(
            command,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(f"cannot run {shown}: {error}") from error
    require(result.returncode == 0, f"{shown} ended with status {result.returncode}\n{result.stderr}")
    return result.stdout


def ask(target: Target, *words: str | int | Path, program: str = "fixstep_platform") -> dict[str, str]:
    path = Path(f"build-{target.name}/bin/{program}{target.suffix}")
    text = output_of(*target.launcher, path, *map(str, words), environment=WINE if target.system == "Windows" else {})
    return {key: value for key, _, value in (line.partition(": ") for line in text.splitlines())}


def stop_wine() -> None:
    """Ends the server of our own prefix, and no other."""
    subprocess.run(["wineserver", "--kill"], env={**os.environ, **WINE}, check=False)
