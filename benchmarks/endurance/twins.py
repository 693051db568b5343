"""The same study on one `serve`, and on two that start at once on one database: the same downloads."""

from concurrent.futures import ThreadPoolExecutor

import click

from benchmarks.endurance.raters import rating
from benchmarks.endurance.study import JOBS, Study, new_study, zip_of

DOWNLOADS = (
    "/results/exchange/?download=ratings.csv",
    "/results/exchange/?download=forms-and-modes.csv",
    "/results/exchange/?download=comments.csv",
    "/results/?download=agreement.csv",
    "/results/?download=distribution.csv",
    "/results/?download=melodies.csv",
    "/features/?download=features.csv",
    "/api/search/relatives/?melody=NLB071076_01",
    "/api/search/fragment/?notes=G4 C5 C5 D5 E5 D5 C5",
    "/measures/rounds/1/comparisons/?download=items.csv",
)


def run_study(study: Study, servers: int, raters: int, archive: bytes) -> dict[str, set[bytes]]:
    """Each download, as each of the servers gives it."""
    for _ in range(servers):
        study.serve("--port=0", "--processes=1")
    study.seed(raters, share=3)
    with rating(study, 1, pause=0, once=True) as at_work, ThreadPoolExecutor(2) as pool:
        uploads = list(pool.map(study.upload, [archive, archive]))
        # Whatever a process remembers from now must not show later.
        for path in DOWNLOADS[:-1]:
            for _ in range(servers):
                study.browser().download(path)
        at_work.wait()
    study.close(1)
    study.wait_for_jobs()
    study.browser().download("/measures/rounds/1/")  # has the round scored
    study.wait_for_jobs()
    study.check_answers()
    study.check_imports(uploads, archive)
    study.check_undisturbed()
    starts = [workers for (workers,) in study.query(f"SELECT worker_ids FROM {JOBS}")]
    workers = {worker for workers in starts for worker in workers}
    study.ledger.require(all(len(workers) == 1 for workers in starts), "A job was started twice.")
    print(f"{servers} × serve: {len(starts)} jobs, run by {len(workers)} worker processes")
    return {path: {study.browser().download(path) for _ in range(servers)} for path in DOWNLOADS}


@click.command(help=__doc__)
@click.option("--raters", default=10, show_default=True)
@click.option("--melodies", default=1000, show_default=True, help="Imported twice at the same time.")
def main(raters: int, melodies: int) -> None:
    archive = zip_of(melodies)
    with new_study() as study:
        alone = run_study(study, 1, raters, archive)
        held = study.ledger.report()
    with new_study() as study:
        for path, files in run_study(study, 2, raters, archive).items():
            size = min(map(len, files))
            study.ledger.require(files == alone[path], f"{path} differs.")
            study.ledger.require(size > 200 and not min(files).startswith(b"<!"), f"{path} is no table.")
            print(f"{path}: {size:,} bytes, {'the same' if files == alone[path] else 'different'}")
        held &= study.ledger.report()
    raise SystemExit(not held)


if __name__ == "__main__":
    main()
