"""`kill -9` under load: nothing is lost or doubled, jobs finish, and no step is manual."""

import time
from contextlib import suppress
from random import Random

import click
import psutil

from benchmarks.endurance.browser import PATIENCE_SECONDS
from benchmarks.endurance.crowd import Crowd
from benchmarks.endurance.study import JOBS, Study, new_study, wait_until_serving, zip_of
from testbed.sites import wait_for

VICTIMS = (
    "the web server",
    "a web process",
    "the workers",
    "a worker's process",
    "the postmaster",
    "a backend",
    "all of PostgreSQL",
    "serve alone",
    "web server, workers and PostgreSQL",
    "everything",
)
RECOVERED_AFTER = 20  # edits. Fewer could have been answered before the kill.


def processes_of(study: Study, victim: str, chance: Random) -> list[psutil.Process]:
    """Only descendants of the script's own `serve`, and the PostgreSQL that runs in its folder."""
    serve = psutil.Process(study.servers[-1].process.pid)
    children = [child for child in serve.children() if "--multiprocessing-fork" in child.cmdline()]
    workers = [child for child in children if child.nice() > serve.nice()]
    web = [child for child in children if child not in workers]
    if not study.database.is_running() or not workers or len(web) != 1:
        return []
    postmaster = psutil.Process(int((study.database.data / "postmaster.pid").read_text().split()[0]))
    postgres = [postmaster, *postmaster.children()]
    sessions = {
        pid for (pid,) in study.query("SELECT pid FROM pg_stat_activity WHERE application_name = 'tunekin'")
    }

    def with_children(parents: list[psutil.Process]) -> list[psutil.Process]:
        return [process for parent in parents for process in (parent, *parent.children(recursive=True))]

    def one_of(processes: list[psutil.Process]) -> list[psutil.Process]:
        return chance.sample(processes, min(1, len(processes)))

    return {
        "the web server": with_children(web),
        "a web process": one_of(web[0].children()),
        "the workers": with_children(workers),
        # During an import, one of those that read the files.
        "a worker's process": one_of([child for one in workers for child in one.children()] or workers),
        "the postmaster": [postmaster],
        "a backend": one_of([process for process in postgres if process.pid in sessions]),
        "all of PostgreSQL": postgres,
        "serve alone": [serve],
        "web server, workers and PostgreSQL": with_children(children) + postgres,
        "everything": [serve, *with_children(children), *postgres],
    }[victim]


def running_jobs(study: Study) -> list[str]:
    """The titles of those whose lock is held. A job that was cut off still says that it runs."""
    held = "SELECT lpad(to_hex(classid::bigint << 32 | objid::bigint), 15, '0') FROM pg_locks"
    jobs = f"SELECT title FROM {JOBS} WHERE status = 'RUNNING' AND left(key, 15) IN ({held})"
    return sorted({title for (title,) in study.query(jobs)})


def kill(study: Study, victim: str, chance: Random) -> None:
    """At a moment when a job is running. Returns once edits are saved again."""

    def find() -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            return processes_of(study, victim, chance)
        return []

    server, processes = study.servers[-1], wait_for(find)
    jobs = wait_for(lambda: running_jobs(study))
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    start = time.monotonic()
    if server.process.pid in [process.pid for process in processes]:
        # What a service manager does: the same command again.
        server.process.wait()
        wait_until_serving(study.serve(f"--port={server.url.rpartition(':')[2]}"))
    saved = len(study.ledger.saved)
    wait_for(lambda: len(study.ledger.saved) > saved + RECOVERED_AFTER, PATIENCE_SECONDS)
    study.ledger.seconds["from a kill until saving goes on"].append(seconds := time.monotonic() - start)
    print(f"Killed {victim} during {' and '.join(jobs)}. Saving again after {seconds:.1f} s", flush=True)


def check_store(study: Study, chance: Random) -> None:
    """A worker clears the store when it starts. That it also does so every hour is not waited for."""
    print(f"Files to be cleared away: {len(study.orphans())}")
    for process in wait_for(lambda: processes_of(study, "the workers", chance)):
        process.kill()
    with suppress(AssertionError):
        wait_for(lambda: not study.orphans())
    study.ledger.require(not study.orphans(), f"Left in the store: {study.orphans()}")


@click.command(help=__doc__)
@click.option("--kills", default=10, show_default=True)
@click.option("--raters", default=10, show_default=True)
@click.option("--participants", default=3, show_default=True, help="At work at once.")
@click.option("--melodies", default=1000, show_default=True, help="Uploaded anew before each kill.")
@click.option("--pause", default=1.0, show_default=True, help="Mean seconds between a rater's saves.")
@click.option("--seed", default=1, show_default=True, help="Decides the order and the moments.")
def main(kills: int, raters: int, participants: int, melodies: int, pause: float, seed: int) -> None:
    chance, archive, uploads = Random(seed), zip_of(melodies), []
    victims = [
        victim for _ in range(0, kills, len(VICTIMS)) for victim in chance.sample(VICTIMS, len(VICTIMS))
    ]
    with new_study() as study:
        study.serve("--port=0")
        crowd = Crowd(study, raters, participants, pause)
        for victim in victims[:kills]:
            with crowd.at_work():
                uploads.append(study.upload(archive))
                time.sleep(chance.uniform(1, 4))
                kill(study, victim, chance)
        crowd.finish()
        study.wait_for_jobs()
        check_store(study, chance)
        crowd.uploader.check()
        study.check_imports(uploads, archive)
        print(f"{kills} kills, {len(study.servers) - 1} new starts of serve, {raters} raters, {crowd}")
        for title, status, starts in study.query(
            f"SELECT title, status, jsonb_array_length(worker_ids) FROM {JOBS} ORDER BY job.id"
        ):
            if starts > 1:
                print(f"{title}: started {starts} times, {status.lower()}")
        held = study.ledger.report()
    raise SystemExit(not held)


if __name__ == "__main__":
    main()
