#!/usr/bin/env python3
"""Django's usual commands, on the same database as `tunekin serve`."""

import sys

from tunekin.cli import main

if __name__ == "__main__":
    main(["manage", *sys.argv[1:]], prog_name="tunekin")
