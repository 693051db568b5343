import subprocess
import sys
from importlib.metadata import packages_distributions

import pytest

from tests.factories import kern

RATINGS = """round,norm,reference,variant,dimension,reference_line,variant_line,rater,value
Stage 1,Star,a,b,contour,,,Rater 1,2
Stage 1,Star,a,b,contour,,,Rater 2,1
"""
PROGRAM = """import sys
before = set(sys.modules)
from tunekin.cli import main
main(sys.argv[1:], standalone_mode=False)
print(*{name.partition(".")[0] for name in sys.modules.keys() - before})
"""
OWN = {"tunekin", "annotations", "similarity", "corpus"}


@pytest.mark.parametrize(
    ("arguments", "used"),
    [
        (["--help"], {"click"}),
        (["notes", "tune.krn"], {"click", "chardet", "msgspec"}),
        (["agreement", "ratings.csv"], {"click", "chardet", "numpy"}),
    ],
)
def test_a_command_imports_only_the_libraries_it_uses(arguments, used, tmp_path):
    (tmp_path / "tune.krn").write_text(kern())
    (tmp_path / "ratings.csv").write_text(RATINGS)
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, *arguments], cwd=tmp_path, capture_output=True, check=True
    )
    imported = set(done.stdout.decode().splitlines()[-1].split())
    # By distribution, since one can bring several modules, and which ones differs between Pythons.
    owners = packages_distributions()
    assert {owner for name in imported - OWN for owner in owners.get(name, ())} - {
        "typing_extensions"
    } == used
