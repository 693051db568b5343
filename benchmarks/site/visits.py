"""The requests that are timed: each address of `testbed.access`, its heavier uses, and each write."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.core.files.base import ContentFile
from django.urls import reverse

from corpus.models import Norm
from similarity.aligned.alignments import stored_alignment
from testbed.access import TABLE
from testbed.access.visiting import address_of, patterns
from testbed.shared_data import shared_data
from testbed.sounds import tones

Things = Mapping[str, Any]


class Visit(NamedTuple):
    name: str
    address: str
    method: str = "GET"
    body: Mapping[str, Any] = {}


TIMED_ELSEWHERE = "study"  # a participant's addresses, by benchmarks/endurance/participants.py
FURTHER_QUERIES = {
    "melodies": [
        *("q=en", "q=meisje", "q=de+een+van", "q=zzzz", "q=zq", "page=300"),
        *("show=unclassified", "show=proposed", "show=duplicates", "show=archived"),
        *("sort=title", "sort=-notes"),  # fields are timed by benchmarks/filtering.py
    ],
    "norms": ["q=96", "show=unreferenced", "page=60"],
    "manual": ["q=round"],
    "history": ["q=meisje", "norm={norm}", "melody={melody}"],
    "proposals": ["q=meisje", "kind=split"],
    "norm-names": ["q=96"],
    "map-points": ["q=meisje", "unclassified=true"],
    "round-norms": ["q=96"],
    "round-melodies": ["q=meisje"],
    "features": ["q=meisje", "page=600"],
    "feature-power": ["q=96"],
    "group-power": ["q=meisje", "unclassified=true"],
    "fragment-search": ["q=G4+G4+A4+B4+G4+B4+A4+D4"],
    "fragment-echo": ["q=G4+G4+A4+B4+G4+B4+A4+D4"],
    "rating-comparisons": ["q=96"],
    "upload-report": ["q=0725"],
    **{name: [""] for name in TABLE if name.startswith("results") and TABLE[name].read},
    "results": ["", "norm={norm_name}", "dimension=contour_line"],
    "discussion": ["q=96"],
    "melody-file": [f"format={name}" for name in ("kern", "mei", "musicxml", "midi", "abc")],
    "norm-aligned": ["sort=tree", "download=alignment.pdf"],
    "norm-file": ["format=musicxml"],
    "api-melody-list": ["q=meisje", "page=170"],
    "api-rating-list": ["format=csv"],
    "api-feature-list": ["format=csv"],
    "api-scored-item-list": ["round={closed}&format=csv"],
    "api-score-list": ["reference={reference}&variant={melody}"],
}


def reads(things: Things) -> Iterator[Visit]:
    for name, access in TABLE.items():
        if access.read and not name.startswith(TIMED_ELSEWHERE):
            yield Visit(name, address_of(name, things))
            for query in FURTHER_QUERIES.get(name, []):
                yield Visit(name, f"{address_of(name, things, query=False)}?{query.format(**things)}")
    yield Visit("round", reverse("round", args=[things["draft"]]))
    yield Visit("round", reverse("round", args=[things["open"]]))


def writes(things: Things) -> Iterator[Visit]:
    """Each is undone after it has been timed."""

    def post(name: str, at: str = "", method: str = "POST", /, **body: Any) -> Visit:
        address = reverse(name, args=[things[at]]) if at else address_of(name, things, query=False)
        return Visit(name, address, method, body)

    melody, version, password = things["melody"], things["version"], "correct horse staple"
    abc = "M:4/4\nL:1/8\nK:G\n" + "D2 | G2 GA B2 AG | F2 ED G2\n" * 5
    passwords = {"new_password1": password, "new_password2": password}
    kern = min(shared_data("mtc-ann/krn").iterdir()).read_text("utf-8")
    tune = ContentFile(kern.encode(), "New.krn")
    aligned = stored_alignment.refresh(Norm.objects.get(pk=things["norm"])).state
    yield from [
        post("login", username="Simulated rater A", password="not the password"),
        post("logout"),
        post("forgotten-password", name="Simulated rater B"),
        post("link", **passwords),
        post("account", email="a@example.org"),
        post("change-password", **passwords),
        post("hidden-answers", password="not the password"),
        post("tokens", name="More scripts"),
        post("revoke-token"),
        post("new-person", name="Rater 1", roles="Rater"),
        post("person", name="Rater 2", roles="Rater"),
        post("new-link"),
        post("activate-person"),
        post("melody-change", action="archive"),
        post("melody-attach", files=ContentFile(tones(), "New.wav")),
        post("api-attachment-list", melody=melody, file=ContentFile(tones(), "New.wav")),
        post("attachment-remove"),
        post("api-attachment-detail", "", "DELETE"),
        post("attachment-marks", clear="yes"),
        post("api-attachment-marks", "", "PUT", marks=[]),
        post("melody-lines", breaks="5 12"),
        post("melody-lines-preview", breaks="5 12"),
        post("melody-music", abc=abc, version=version),
        post("melody-new", abc=abc, melody="typed"),
        post("music-preview", abc=abc, melody=melody, version=version),
        post("melodies-move", melody=things["loose"], name=things["norm_name"]),
        post("field-new", name="New", type="date"),
        post("field-change", name="New"),
        post("melody-fields", **{f"value-{things['field']}": "1930"}),
        post("fields-edit", melody=melody, field=things["field"], value="1930"),
        post("api-field-list", name="New"),
        post("api-field-detail", "", "PATCH", name="New"),
        post("api-field-edit", melodies=[melody], value="1930"),
        post("collection-new", name="New"),
        post("collection", action="describe", rights="CC0"),
        post("api-collection-list", name="New"),
        post("api-collection-detail", "", "PATCH", rights="CC0"),
        post("api-collection-melodies", melodies=[things["loose"]]),
        post("norm-new", name="New"),
        post("norm-change", action="rename", name="New"),
        post("upload", id="New", text=kern),
        post("upload-files", files=tune),
        post("upload-confirm", discard="yes"),
        post("norm-features"),
        post("round-new", name="New", scheme="Volk 2008", norms=things["norm"]),
        post("round-edit", name="New", scheme="Volk 2008", norms=things["norm"]),
        post("round-review", "proposal", transposition=1, pairing=[1] * 8),
        post("round-draft", action="open"),
        post("round-pairs", kind="spread", everything="on", number=50),
        post("round-pairs-upload", kind="all", norms=things["second_norm"]),
        post("round-pairs-change", action="extras", practice=2, catch_itself=2),
        post("round-raters", rater=things["newcomer"]),
        post("round-close"),
        post("round-participants", "open", consent="Simulated.", share=10, cap=50, idle_minutes=30),
        post("round-link", action="revoke"),
        post("api-round-link-detail", "", "PUT", consent="Simulated."),
        *(post(f"api-round-link-{name}") for name in ("revoke", "renew")),
        *(
            post(name, row=row, **{f"{row}-value": "1"})
            for name in ("discussion", "discussion-comparison")
            for row in [f"{things['comparison']}-contour-0-0"]
        ),
        post("closed-round-change", action="set-aside"),
        post("api-closed-round-rename", name="New"),
        *(post(f"api-closed-round-{name}") for name in ("set-aside", "bring-back", "withdraw", "restore")),
        post("closed-round-raters-change", rater=things["pilot_rater"], reason="Timed"),
        post("api-closed-round-leave-raters-out", raters=[things["pilot_rater"]], reason="Timed"),
        post("api-closed-round-bring-raters-back", raters=[things["pilot_rater"]]),
        post("publication", rounds=things["closed"]),
        post("measures-saved-hybrid"),
        post("measures-ranking"),
        post("measures-hybrid", name="another"),
        post("job-again"),
        post("api-alignment-correct", state=aligned, melody=things["reference"], first=0, columns=[-0.5]),
        post("api-alignment-afresh", state=aligned),
        post("queue-reconsider"),
        post("queue-decisions", melody=things["loose"], verdict="accept", norms=[things["norm"]]),
        post("queue-decision", "decision", "DELETE"),
        post("proposal-reconsider"),
        *(post(f"api-proposal-{name}") for name in ("accept", "reject", "reconsider")),
        post("history-undo", "entry"),
        post("api-history-undo", "entry"),
        post("assignment-submit"),
        post("api-melody-detail", "", "PATCH", norm=things["second_norm"]),
        post("api-melody-lines", version=version, first_notes=[5, 12]),
        post("api-melody-list", id="typed", abc=abc),
        post("api-melody-music", version=version, meter="3/4", upbeat="1"),
        post("api-melody-voice", version=version, voice=0),
        post("api-norm-list", name="New"),
        post("api-norm-detail", "", "DELETE"),
        post("api-norm-melodies", melodies=[melody]),
        post("api-norm-merge", into=things["second_norm"]),
        post("api-norm-split", name="New", melodies=[things["reference"]]),
        post("api-upload-list", files=tune),
        post("api-upload-confirm"),
        post("api-upload-detail", "", "DELETE"),
        post("api-round-list", name="New", scheme="Volk 2008", norms=[things["norm"]]),
        post("api-round-detail", "draft", "DELETE"),
        post("api-round-refresh"),
        post("api-round-pairs-choose", kind="all", norms=[things["second_norm"]]),
        post("api-round-pairs-draw", choice=things["sample"], seed=2),
        post("api-round-pairs-drop", choice=things["sample"]),
        post("api-round-pairs-extras", practice=2, catch_itself=2),
        *(
            post(f"api-round-pairs-{name}", pairs=[{"reference": things["loose"], "variant": melody}])
            for name in ("add", "remove")
        ),
        post("api-round-open"),
        post("api-round-close"),
        post("api-round-raters", rater="Simulated rater D"),
        post("api-comparison-detail", "proposal", "PUT", transposition=1, pairing=[1] * 8),
    ]


def left_out(visits: list[Visit]) -> list[str]:
    """The addresses that are not read though they can be, or not written to though they can be."""
    done = {(visit.name, visit.method == "GET") for visit in visits}
    return [
        str(pattern.pattern)
        for pattern in patterns()
        if pattern.name
        and not pattern.name.startswith(TIMED_ELSEWHERE)
        and not (
            (access := TABLE.get(pattern.name))
            and (not access.read or (pattern.name, True) in done)
            and (not access.write or (pattern.name, False) in done)
        )
    ]
