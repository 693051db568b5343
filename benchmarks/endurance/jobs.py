"""Every kind of job is killed with `kill -9`, and must then leave the site as an undisturbed run does."""

import os
import re
import tempfile

import click

from benchmarks.endurance.study import new_home
from tunekin.database.site import open_site


@click.command(help=__doc__)
@click.option("--only", default="", help="A regular expression for the names of the cases.")
def main(only: str) -> None:
    with new_home() as home:
        # No mail leaves: `Trials` has it written to a folder.
        os.environ.update(
            TUNEKIN_HOME=str(home), TUNEKIN_URL="http://127.0.0.1", TUNEKIN_MAIL_HOST="127.0.0.1"
        )
        with open_site():
            from benchmarks.endurance.job_trials import Trials
            from testbed import job_cases

            if lacking := job_cases.kinds_without_a_case():
                raise click.ClickException(f"testbed/job_cases.py has no case for: {', '.join(lacking)}")
            job_cases.build_site()
            tempfile.tempdir = str(home / "scratch")
            trials = Trials(home)
            cases = {name: ask for name, ask in job_cases.CASES.items() if re.search(only, name)}
            for name, ask in cases.items():
                trials.run(name, ask)
    print(f"{len(cases)} cases of {len(trials.kinds)} kinds of job. Killed: {dict(trials.kills)}")
    print(f"Given up halfway, these keep a part of their work: {', '.join(trials.partial)}")
    print(f"{len(trials.violations)} violations")
    raise SystemExit(bool(trials.violations) or not cases)


if __name__ == "__main__":
    main()
