"""Gets MediaPipe's networks, and LiteRT to run them. Nothing else in the package downloads.

pip does the downloading, so the user's own index, proxy and certificates apply.
"""

from __future__ import annotations

import importlib
import importlib.util
import platform
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.io.files import atomic_write, locked
from hand_gesture_ros.perception.color import store

MAKERS_WHEEL = "mediapipe==0.10.21"  # The last release that holds the networks.
# Later releases warn at every start that they are dropping Humble's Python.
RUNTIME = "ai-edge-litert==" + ("2.5.1" if sys.version_info >= (3, 11) else "2.3.0")
_NEWEST_RUNTIME_PYTHON = (3, 14)
# Only two data files are taken from the wheel, so one build of it serves every machine.
_ONE_BUILD = ("--platform", "manylinux_2_28_x86_64", "--python-version", "3.11")
_RUNTIME_PLATFORMS = {("Linux", "x86_64"), ("Linux", "aarch64"), ("Darwin", "arm64")}
_LARGEST_NETWORK = 16 << 20


def fetch(source: Path | None, say: Callable[[str], None]) -> None:
    """Installs whatever is missing or damaged. `source` is the makers' wheel, or a folder."""
    folder = store.networks_folder()
    with locked(folder / ".lock"):
        needs_runtime = not store.has_runtime()
        if needs_runtime:
            _check_platform()
        if source:
            _keep(_networks_in(source), folder)
        elif not _are_sound(folder):
            say(f"downloading {MAKERS_WHEEL} (36 MB) for its palm and hand landmark networks")
            _keep(_downloaded_networks(), folder)
        if needs_runtime:
            say(f"installing {RUNTIME} beside the networks, and nothing else")
            _install_runtime(source)


def _check_platform() -> None:
    system, processor = platform.system(), platform.machine()
    if (system, processor) not in _RUNTIME_PLATFORMS:
        raise InputError(
            f"LiteRT has no build for {system} on {processor}: "
            "colour needs 64-bit Linux on x86-64 or ARM64, or a Mac with Apple silicon"
        )
    if sys.version_info[:2] > _NEWEST_RUNTIME_PYTHON:
        newest = ".".join(map(str, _NEWEST_RUNTIME_PYTHON))
        raise InputError(
            f"LiteRT has no build for Python {platform.python_version()}: "
            f"colour needs Python {newest} or older"
        )


def _are_sound(folder: Path) -> bool:
    try:
        _networks_in(folder)
    except InputError:
        return False
    return True


def _keep(networks: dict[str, bytes], folder: Path) -> None:
    for name, content in networks.items():
        with atomic_write(folder / name) as file:
            file.write(content)


def _downloaded_networks() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        _pip("download", MAKERS_WHEEL, "--dest", scratch, *_ONE_BUILD)
        return _networks_in(next(Path(scratch).glob("*.whl")))


def _networks_in(source: Path) -> dict[str, bytes]:
    try:
        networks = _read_folder(source) if source.is_dir() else _read_archive(source)
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{source} is damaged, or is not the wheel of {MAKERS_WHEEL}: {error}"
        ) from error
    for name in store.SHA256:
        if name not in networks:
            raise InputError(f"{source} holds no {name}: it is in the wheel of {MAKERS_WHEEL}")
        if not store.is_genuine(name, networks[name]):
            raise InputError(f"{name} in {source} has the wrong hash: it is not {MAKERS_WHEEL}'s")
    return networks


def _read_folder(folder: Path) -> dict[str, bytes]:
    if wheels := sorted(folder.glob("mediapipe-*.whl")):
        return _read_archive(wheels[0])
    networks = {}
    for name in store.SHA256:
        if (folder / name).is_file():
            with (folder / name).open("rb") as file:
                networks[name] = file.read(_LARGEST_NETWORK)
    return networks


def _read_archive(path: Path) -> dict[str, bytes]:
    networks = {}
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            if (name := PurePosixPath(member).name) in store.SHA256:
                with archive.open(member) as file:
                    networks[name] = file.read(_LARGEST_NETWORK)
    return networks


def _install_runtime(source: Path | None) -> None:
    """Into a folder of its own, without what it declares: that would replace Humble's NumPy."""
    offline: tuple[str, ...] = ()
    if source:
        beside = source if source.is_dir() else source.parent
        if any(beside.glob(f"{store.RUNTIME_MODULE}-*.whl")):
            offline = ("--no-index", "--find-links", str(beside))
    target = store.runtime_folder()
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        unpacked = Path(scratch) / "runtime"
        _pip("install", RUNTIME, "--target", str(unpacked), "--no-user", *offline)
        if target.exists():  # What is left of a damaged one.
            target.rename(Path(scratch) / "damaged")
        unpacked.rename(target)
    importlib.invalidate_caches()


def _pip(verb: str, requirement: str, *flags: str) -> None:
    if not importlib.util.find_spec("pip"):
        raise InputError("pip is needed to fetch with: run `sudo apt install python3-pip`")
    command = [sys.executable, "-m", "pip", verb, requirement, *flags]
    command += ["--no-deps", "--only-binary", ":all:", "--retries", "2", "--quiet"]
    outcome = subprocess.run(command, capture_output=True, text=True, check=False)
    if outcome.returncode:
        lines = outcome.stderr.strip().splitlines() or ["it gave no reason"]
        errors = [line.removeprefix("ERROR: ") for line in lines if line.startswith("ERROR: ")]
        raise InputError(
            f"pip could not get {requirement} ({(errors or lines)[-1].strip()}). Check the "
            "connection, or bring the wheels from another machine and give --from FOLDER"
        )
