"""What the benchmarks share: where things are, timing whole processes in turn, and the rows of the table."""

import functools
import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parent.parent
CORPUS = Path(os.environ.get("TANGENTRY_CORPUS") or ROOT / "corpus/data").absolute()
HELMET = CORPUS / "models/FlightHelmet/FlightHelmet.gltf"
PEERS = ROOT / "bench/peers"
SCRATCH = ROOT / "target/bench"
HEADER = "| Job | Tangentry | Peer | Peer's time | Ratio | Notes |\n|---|--:|---|--:|--:|---|"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Row:
    """One job's time in seconds, beside a peer's if it has one."""

    job: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    notes: str = ""

    def markdown(self) -> str:
        """Return the row of the table."""
        theirs = self.peer_seconds
        peer = [duration(theirs), f"{theirs / self.seconds:.1f}×"] if theirs else ["", ""]
        return "| " + " | ".join([self.job, duration(self.seconds), self.peer, *peer, self.notes]) + " |"


@dataclass(frozen=True, order=True)
class Run:
    """A whole process's wall time and peak resident memory."""

    seconds: float
    mebibytes: float

    @property
    def memory(self) -> str:
        """Return the peak memory as text."""
        return f"{self.mebibytes:.0f} MiB"


def duration(seconds: float) -> str:
    """Return a time with three significant digits."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def output(command: Command, environment: Mapping[str, str] | None = None) -> str:
    """Run a command in the repository's root and return what it printed."""
    corpus = {"TANGENTRY_CORPUS": str(CORPUS)} if CORPUS.is_dir() else {}
    variables = {**os.environ, **corpus, **(environment or {})}
    return subprocess.run(command, cwd=ROOT, env=variables, check=True, stdout=subprocess.PIPE, text=True).stdout


@functools.cache
def built(name: str) -> Path:
    """Return the command, a Rust benchmark or Python's `_native` module by its name."""
    # A benchmark is built in any case, so that every crate has the same features each time and is compiled once.
    targets = {"tangentry": "--bin tangentry --bench calls", "_native": "--lib --bench calls"}
    build = f"cargo build --release --quiet --message-format=json --workspace {targets.get(name, f'--bench {name}')}"
    for message in map(json.loads, output(build.split(), {"PYO3_BUILD_EXTENSION_MODULE": "1"}).splitlines()):
        if "filenames" in message and message["target"]["name"] == name and message["target"]["kind"] != ["lib"]:
            return Path(message["executable"] or message["filenames"][0])
    sys.exit(f"cargo built nothing named {name}")


@functools.cache
def tangentry() -> Path:
    """Return the command: the one that TANGENTRY_COMMAND names, or a fresh release build."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    return Path(os.environ.get("TANGENTRY_COMMAND") or built("tangentry"))


def calls() -> Path:
    """Return the program that times Rust calls: the one that TANGENTRY_CALLS names, or a fresh release build."""
    return Path(os.environ.get("TANGENTRY_CALLS") or built("calls"))


@functools.cache
def package() -> ModuleType:
    """Import the Python package: the one in the folder that TANGENTRY_PACKAGE names, or a fresh release build."""
    folder = os.environ.get("TANGENTRY_PACKAGE")
    if not folder:
        folder = shutil.copytree(ROOT / "crates/python/python", str(SCRATCH / "package"), dirs_exist_ok=True)
        shutil.copy(built("_native"), f"{folder}/tangentry/_native.abi3.so")
    sys.path.insert(0, folder)
    return importlib.import_module("tangentry")


def peer(script: str, *arguments: str | Path) -> Command:
    """Return the command that runs one of the peers' scripts."""
    return [sys.executable, PEERS / script, *arguments]


@functools.cache
def inputs() -> Path:
    """Return the folder of the peers' generated inputs, which are made once."""
    folder = Path(os.environ.get("TANGENTRY_BENCH_INPUTS", SCRATCH / "inputs"))
    if not (folder / "normal.png").exists():
        output(peer("make_inputs.py", folder))
    return folder


def run(command: Command, accepted: Sequence[int] = (0,)) -> Run:
    """Time one process. GNU time reads its memory, since a child of this process would inherit our peak."""
    if not shutil.which("time"):
        sys.exit("bench/run needs the program `time`: apt-get install time")
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        result = subprocess.run(["time", "-qf%M", "-o", report.name, *command], capture_output=True, check=False)
        seconds = time.perf_counter() - start
        if result.returncode not in accepted:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stderr.decode(errors='replace')}")
        return Run(seconds, int(report.read()) / 1024)


def race(*commands: Command, rounds: int = 5) -> list[Run]:
    """Run the commands in turn, several times over, and return the quickest run of each."""
    runs = [[run(command) for command in commands] for _ in range(rounds)]
    return [min(of_one) for of_one in zip(*runs, strict=True)]
