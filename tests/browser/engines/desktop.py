"""A virtual screen, a speaker whose sound is recorded, and a window that files are dragged from."""

import os
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, groupby
from pathlib import Path

import numpy as np

from testbed.programs import missing, program
from testbed.sites import wait_for

RATE = 8000  # samples a second
WINDOW = 400  # samples in which one pitch is looked for
AUDIBLE = 300  # of 32,768
PATIENCE = 60  # seconds


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Desktop(ExitStack):
    """A program that is given `environment` uses this desktop, and nothing of the user's own."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.tape = folder / "sound.raw"
        self.environment = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(folder),
            "XDG_RUNTIME_DIR": str(folder),
            "PULSE_SERVER": f"unix:{folder}/speaker",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
            "NO_AT_BRIDGE": "1",
        }

    def start(self, *command):
        return self.enter_context(running(*command, env=self.environment, stdout=subprocess.PIPE, text=True))

    def switch_on(self):
        screen = self.start(
            program("Xvfb", "xvfb"), "-displayfd", "1", "-noreset", "-screen", "0", "1600x1000x24"
        )
        self.environment["DISPLAY"] = f":{int(screen.stdout.readline())}"
        self.start(
            program("pulseaudio", "pulseaudio"),
            *("-n", "--exit-idle-time=-1", "--realtime=no", "--high-priority=no", "--log-level=error"),
            "--load=module-null-sink sink_name=speaker norewinds=1",
            f"--load=module-native-protocol-unix auth-anonymous=1 socket={self.folder}/speaker",
        )
        wait_for((self.folder / "speaker").exists, PATIENCE)
        form = ["--raw", "--format=s16le", "--channels=1", f"--rate={RATE}", "--latency-msec=50"]
        self.start("parec", "--device=speaker.monitor", *form, self.tape)
        wait_for(lambda: self.tape.exists() and self.tape.stat().st_size, PATIENCE)

    def listen(self):
        """Gives a function that lists the MIDI pitches that have come from the speaker since now."""
        start = self.tape.stat().st_size // 2 * 2

        def heard():
            samples = np.fromfile(self.tape, "<i2", offset=start)
            windows = samples[: len(samples) // WINDOW * WINDOW].reshape(-1, WINDOW)
            spectra = np.abs(np.fft.rfft(windows[windows.std(axis=1) > AUDIBLE] * np.hanning(WINDOW), RATE))
            pitches = [round(69 + 12 * np.log2(max(hertz, 1) / 440)) for hertz in spectra.argmax(axis=1)]
            # A window that holds the change from one note to the next can have any pitch.
            held = [pitch for pitch, run in groupby(pitches) if len(list(run)) > 1]
            return [pitch for pitch, _ in groupby(held)]

        return heard

    def wait_for_speaker(self):
        """Until a further half second of sound is recorded."""
        size = self.tape.stat().st_size + RATE
        wait_for(lambda: self.tape.stat().st_size > size, PATIENCE)

    def mouse(self, *words):
        subprocess.run([program("xdotool", "xdotool"), *map(str, words)], env=self.environment, check=True)

    def drop(self, paths, is_welcome, is_received):
        """Drags files from another program to the browser, and lets go when the page has noticed them."""
        command = "/usr/bin/python3", "-I", Path(__file__).with_name("file_manager.py"), *paths
        with running(*command, env=self.environment, stdout=subprocess.PIPE, text=True) as source:
            if source.stdout.readline() != "shown\n":
                missing("GTK for Python", "python3-gi gir1.2-gtk-3.0")
            # A busy browser refuses a drop if the page's welcome has not yet reached its window.
            for _ in range(3):
                self.carry(is_welcome)
                with suppress(AssertionError):
                    return wait_for(is_received, PATIENCE / 4)
        raise AssertionError("The page received no drop")

    def carry(self, is_welcome):
        self.mouse("mousemove", 1500, 900, "mousedown", 1, "mousemove", 1520, 920)
        places = cycle([500, 510])
        try:
            for _ in range(3):
                wait_for(lambda: self.mouse("mousemove", next(places), 500) or is_welcome(), PATIENCE)
        finally:
            self.mouse("mouseup", 1)
