"""Fill the site in TUNEKIN_HOME with people and open rounds, and print their links as JSON."""

import json
import sys

from annotations.scheme import Scheme
from corpus.notation.sources import find_sources
from corpus.tabular.labels import read_labels
from testbed.shared_data import shared_data
from tunekin.database.site import open_site

# Without mode: the mode rule would fill in ratings that no rater sent.
SCHEME = Scheme(per_line=("rhythm", "contour"), whole=("contour", "motifs", "text"))
PLACES = 5000


def seed(raters: int, spare: int, rounds: int, share: int, pairs: int) -> tuple[dict[str, str], str]:
    """Each comparison goes to `share` of the raters. The `spare` ones are in no round.

    With `pairs`, the last round is a listening study that gives each participant so many. Returns everyone's
    sign-in link, and the study's link.
    """
    from annotations.design import DESIGNS
    from annotations.models import Round
    from annotations.participants import links
    from annotations.participants.questions import NUMBER, Question
    from annotations.rounds import drafts
    from annotations.rounds.stages import open_round
    from corpus.importing.melodies import import_melodies
    from corpus.models import Norm
    from groundwork.roles import CURATOR, RATER, RESEARCHER
    from tunekin.accounts.links import Purpose, issue_link
    from tunekin.accounts.people import add_person

    labels = read_labels(shared_data("volk2008/labels.csv").read_bytes())
    import_melodies(find_sources([shared_data("volk2008/krn")]), labels)
    curator = add_person("Curator", [CURATOR, RESEARCHER], by=None)
    people = [add_person(f"Simulated rater {n + 1}", [RATER], by=None) for n in range(raters + spare)]
    for n in range(rounds):
        round_ = drafts.save_draft(
            Round(),
            name=f"Round {n + 1}",
            scheme=SCHEME,
            norms=Norm.objects.all(),
            raters=people[:raters],
            raters_per_comparison=share,
            by=curator,
        )
        drafts.propose_comparisons(round_.pk)
        open_round(round_, by=curator)
    sign_in = {person.username: issue_link(person, Purpose.DEMO, by=None) for person in [curator, *people]}
    if not pairs:
        return sign_in, ""
    design, asked = DESIGNS["Listening study"]._asdict(), [Question("Number", NUMBER)]
    round_ = drafts.save_draft(
        Round(), name="Listening", **design, norms=Norm.objects.all(), raters=[], by=curator
    )
    drafts.propose_comparisons(round_.pk)
    links.save_link(round_, consent="Simulated.", questions=asked, share=pairs, cap=PLACES, by=curator)
    open_round(round_, by=curator)
    return sign_in, links.path_of(Round.objects.get(pk=round_.pk).link)


if __name__ == "__main__":
    with open_site():
        print(json.dumps(seed(*map(int, sys.argv[1:]))))
