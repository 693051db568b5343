"""Reads the pins as a pylock.toml, and fails if a system that the README names lacks a wheel of one."""

import sys
import tomllib
from collections.abc import Iterator

from packaging.markers import Marker
from packaging.tags import compatible_tags, cpython_tags, mac_platforms
from packaging.utils import parse_wheel_filename

OLDEST = 11
# `sys_platform`, `platform_machine`, the wheels' platforms, and the newest Python 3.
SYSTEMS = {
    "Windows": ("win32", "AMD64", ["win_amd64"], 15),
    "macOS 14 on Apple silicon": ("darwin", "arm64", list(mac_platforms((14, 0), "arm64")), 15),
    "macOS 14 on Intel": ("darwin", "x86_64", list(mac_platforms((14, 0), "x86_64")), 13),  # Numba's last
}
NEEDS_NO_COMPILER = {"pyvips"}  # published only as source, which is all Python beside pyvips-binary


def faults(packages: list[dict]) -> Iterator[str]:
    for system, (platform, machine, platforms, newest) in SYSTEMS.items():
        for minor in range(OLDEST, newest + 1):
            usable = {*cpython_tags((3, minor), [f"cp3{minor}"], platforms)}
            usable |= {*compatible_tags((3, minor), f"cp3{minor}", platforms)}
            there = {
                "sys_platform": platform,
                "platform_machine": machine,
                "platform_system": "Windows" if platform == "win32" else "Darwin",
                "os_name": "nt" if platform == "win32" else "posix",
                "python_version": f"3.{minor}",
                "python_full_version": f"3.{minor}.0",
            }
            for package in packages:
                is_needed = "marker" not in package or Marker(package["marker"]).evaluate(there)
                names = (wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", []))
                if is_needed and all(usable.isdisjoint(parse_wheel_filename(name)[3]) for name in names):
                    yield f"{package['name']} has no wheel for {system}, Python 3.{minor}."


pins = tomllib.load(sys.stdin.buffer)["packages"]
sys.exit("\n".join(faults([pin for pin in pins if pin["name"] not in NEEDS_NO_COMPILER])) or 0)
