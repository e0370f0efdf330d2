"""The viewer on the CPU renderer, in a window that Mesa's software driver draws on a private X server."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from bench.harness import CORPUS, Command, Row, output, tangentry

SECONDS = 4
POINTER_RATE = 125


def orbit(model: Path, display: str) -> dict[str, float]:
    """Open a model in a 1280x720 window, drag it round, and return what the viewer counted."""
    command: Command = [tangentry(), "view", model, "--backend", "cpu", "--size", "1280x720", "--json"]
    with subprocess.Popen(command, env={**os.environ, "DISPLAY": display}, stdout=subprocess.PIPE) as viewer:

        def xdotool(arguments: str) -> str:
            return output(["xdotool", *arguments.split()], {"DISPLAY": display})

        # Long enough for the first picture and the check that follows it.
        time.sleep(3)
        xdotool(f"search --sync --onlyvisible --name {model.name} windowfocus --sync")
        steps = f"mousemove_relative 2 0 sleep {1 / POINTER_RATE} " * (SECONDS * POINTER_RATE)
        xdotool(f"mousemove 20 360 mousedown 1 {steps} mouseup 1 key Escape")
        tally: dict[str, float] = json.loads(viewer.communicate()[0])
        return tally


def rows() -> Iterator[Row]:
    """Yield the time to the first picture, and from one picture to the next while orbiting."""
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            assert xvfb.stdout
            tally = orbit(CORPUS / "models/FlightHelmet/FlightHelmet.gltf", f":{xvfb.stdout.readline().strip()}")
        finally:
            xvfb.terminate()
    frame = tally["moving_seconds"] / tally["moving_pictures"]
    notes = f"{1 / frame:.0f} frames a second; {tally['reduced_pictures']} of {tally['pictures']} below full size"
    yield Row("Viewer: FlightHelmet's first picture", tally["first_picture_seconds"])
    yield Row("Viewer: a frame of orbiting it at 1280x720, no GPU", frame, notes=notes)
