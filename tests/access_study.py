"""A site with a draft, a closed round and an open round, and people of every kind who visit it."""

from itertools import count
from uuid import UUID

from django.core.files.base import ContentFile
from django.test import Client

from annotations.measures.scores import round_scores
from annotations.models import Assignment, Round
from annotations.participants import steps
from annotations.participants.questions import Question
from annotations.publication.orders import queue_publication
from annotations.rating import saving
from annotations.rating.worksheet import Worksheet
from annotations.rounds import drafts, stages
from annotations.scheme import VOLK_2008
from corpus.collections.operations import create_collection, put_in_collection
from corpus.fields.operations import create_field, set_values
from corpus.importing.uploads import start_upload
from corpus.norms.operations import rename_norm
from groundwork.jobs.worker import run_jobs
from groundwork.roles import CURATOR, RATER, RESEARCHER, ROLES
from similarity.discovery.job import proposed_norms
from similarity.map.job import places
from similarity.measures.hybrid import Hybrid
from similarity.measures.simile import OPTIP
from similarity.models import Proposal, Review
from similarity.motifs.found import motifs_of
from similarity.search.index import search_index
from similarity.site_measures.hybrids import save_hybrid
from tests.annotations.importing import imported_round
from tests.annotations.participants.listening import browser_of, give_link, joined, take_share
from tests.corpus.attachments.recorded import marked_recording
from tests.factories import kern, make_norm, make_person, make_round
from tunekin.accounts.links import Purpose, issue_link
from tunekin.accounts.tokens import create_token

ROLES_OF = {
    "no role": [],
    "rater": [RATER],
    "curator": [CURATOR],
    "researcher": [RESEARCHER],
    "all roles": ROLES,
    "deactivated": ROLES,
    "other": [RATER],
}
# Each kind of answer, as given in one world and in another. Ratings are the world's number.
ANSWERS = {
    "pairing:2": ("2", "1"),
    "transposition": ("1", "-5"),
    "comment": ("Much alike", "Not related"),
    "reference_form": ("AB", "AA'"),
    "variant_form": ("AB", "CD"),
    "reference_mode": ("major", "minor"),
    "variant_mode": ("dorian", "phrygian"),
    "motif:a": ("0-2 0-3 leap", "3-6 4-8 turn"),
    "motif:b": ("", "1-2 1-2 step"),
}
_edit_ids = count(1)


def answer(assignment, world):
    def save(answers):
        for name, value in answers.items():
            seen = Worksheet(Assignment.objects.get(pk=assignment.pk)).answers.get(name, "")
            edit = saving.Edit(UUID(int=next(_edit_ids)), name, value, seen)
            (outcome,), sheet = saving.save_answers(assignment.pk, [edit], by=assignment.rater)
            assert outcome.status == "saved", outcome
        return sheet

    sheet = save({name: values[world] for name, values in ANSWERS.items()})
    save({str(item): str(world) for item in sheet.items})
    saving.submit(assignment.pk, by=assignment.rater)


class Study:
    """Everyone who can rate is in both rounds. `other` has yet to answer in the open one."""

    def __init__(self):
        self.people = people = {kind: make_person(kind, *roles) for kind, roles in ROLES_OF.items()}
        curator, raters = people["curator"], [people[kind] for kind in ("rater", "all roles", "other")]
        self.norm = norm = make_norm("Star", ("AB", "aB"))
        self.entry = rename_norm(make_norm("Luna", ("CD", "Cb")), "Moon", by=curator).entry
        self.collection = create_collection({"name": "Songs", "rights": "CC0"}, by=curator)[0]
        put_in_collection(["Star-1"], self.collection, by=curator)
        self.field = create_field("Family", "text", by=curator)[0]
        set_values(["Star-1"], {self.field: "Star"}, by=curator)
        self.closed = make_round([norm], raters, name="Stage 1")
        for number, assignment in enumerate(Assignment.objects.order_by("pk")):
            answer(assignment, number % 2)
        give_link(self.closed, curator, questions=[Question("Your instrument?")])
        steps.answer_questions(joined(self.closed, "earlier"), ["Shawm"])
        stages.close_round(self.closed, by=curator)
        self.imported = imported_round("Elsewhere", set_aside=True)
        self.attachment = marked_recording("Star-1", curator)
        self.open = make_round([norm], raters, name="Stage 2", presented={"recordings": True})
        self.link = give_link(self.open, curator, questions=[Question("Your instrument?")])
        self.participant, self.fellow = (joined(self.open, key, f"id of {key}") for key in ("own", "fellow"))
        take_share(self.participant, ["Fiddle"])
        self.draft = drafts.save_draft(
            Round(), name="Stage 3", scheme=VOLK_2008, norms=[norm], raters=raters, by=curator
        )
        drafts.queue_comparisons(self.draft, by=curator)
        self.upload = start_upload([ContentFile(kern("Db").encode(), "Loose.krn")], by=curator)
        self.proposal = Proposal.objects.create(kind="new", confidence=0.9, melodies=["Star-1", "Star-2"])
        Review.objects.create(
            proposal=self.proposal, kind="new", accepted=False, melodies=self.proposal.melodies, others=[],
            words="a new norm", entry_id=self.entry, made_by=curator,
        )  # fmt: skip
        self.hybrids = {
            kind: save_hybrid(Hybrid(f"mix{number}", OPTIP, "A mix"), by=people[kind]).pk
            for number, kind in enumerate(("researcher", "all roles", "curator"))
        }
        self.publications = {
            kind: queue_publication([self.closed], real_names=True, comments=True, by=people[kind]).pk
            for kind in ("curator", "researcher", "all roles")
        }
        self.secret = issue_link(people["other"], Purpose.PASSWORD, by=curator).split("/")[-2]
        self.clients = {"anonymous": Client(), "participant": browser_of("own")}
        self.tokens = {kind: create_token("Test", by=person) for kind, person in people.items()}
        for kind, person in people.items():
            self.clients[kind] = Client()
            self.clients[kind].force_login(person)
        self.tokens["participant"] = "own"
        # Not through the domain, which might end the session and the token: those must fail by themselves.
        people["deactivated"].is_active = False
        people["deactivated"].save()

    def derive(self):
        """Have jobs make all that is made from ratings."""
        for round_ in Round.objects.counted():
            if not round_scores.is_current(round_):
                round_scores.start(round_)
        assert all(job.succeeded for job in run_jobs())
        for declaration in search_index, places, proposed_norms:
            if not declaration.is_current():
                declaration.refresh()
        if not motifs_of.is_current(self.norm):
            motifs_of.refresh(self.norm)

    def let_others_answer(self, world):
        answer(self.assignment("other"), world)
        take_share(self.fellow, [("Harp", "Bagpipes")[world]])
        answer(self.fellow.person.assignments.get(), world)

    def assignment(self, kind):
        return Assignment.objects.filter(comparison__round=self.open, rater__username=kind).first()

    def things(self, kind):
        """What the table's addresses name, for this visitor."""
        return {
            "draft": self.draft.pk,
            "open": self.open.pk,
            "closed": self.closed.pk,
            "imported": self.imported.pk,
            "comparison": self.closed.comparisons.get().pk,
            "assignment": (self.assignment(kind) or self.assignment("other")).pk,
            "pair": self.participant.person.assignments.get().pk,
            "invitation": self.link.token,
            "other": self.people["other"].pk,
            "hybrid": self.hybrids.get(kind, self.hybrids["researcher"]),
            "publication": self.publications.get(kind, self.publications["researcher"]),
            "norm": self.norm.pk,
            "melody": "Star-1",
            "loose": "Loose",
            "collection": self.collection.pk,
            "field": self.field.pk,
            "decision": 1,
            "proposed_norm": self.proposal.pk,
            "entry": self.entry,
            "upload": self.upload.pk,
            "job": self.upload.run_id,
            "secret": self.secret,
            "token": 1,
            "feature": "Range",
            "table": "agreement",
            "semitones": 2,
            "attachment": self.attachment.pk,
            "recorded": self.open.pk,
            "heard": (self.assignment(kind) or self.assignment("other")).pk,
            "side": "variant",
        }

    def secret_things(self, kind):
        """The same, aimed at the open round and at the other rater's work in it."""
        return self.things(kind) | {
            "draft": self.open.pk,
            "closed": self.open.pk,
            "heard": self.assignment("other").pk,
            "comparison": self.open.comparisons.get().pk,
            "assignment": self.assignment("other").pk,
            "pair": (self.fellow.person.assignments.first() or self.assignment("other")).pk,
        }
