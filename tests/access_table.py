"""Who may do what at each URL of the site. tests/test_access.py holds the site to this table."""

from typing import NamedTuple

NOBODY = frozenset()
RATERS = frozenset({"rater", "all roles"})
CURATORS = frozenset({"curator", "all roles"})
RESEARCHERS = frozenset({"researcher", "all roles"})
STAFF = CURATORS | RESEARCHERS
ANY_ROLE = RATERS | STAFF
SIGNED_IN = ANY_ROLE | {"no role"}
EVERYONE = SIGNED_IN | {"anonymous", "deactivated"}


class Access(NamedTuple):
    """`address` and `query` name things of the study in tests/access_study.py."""

    read: frozenset  # by GET
    write: frozenset = NOBODY  # by POST, and in the API also by PUT, PATCH and DELETE
    address: str = ""
    query: str = ""


def acts(who, address=""):
    return Access(NOBODY, who, address)


def shows(who, address="", query=""):
    return Access(who, NOBODY, address, query)


ACCOUNTS = {
    "home": shows(SIGNED_IN),
    "health": shows(EVERYONE),
    "login": Access(EVERYONE, EVERYONE),
    "logout": acts(EVERYONE),
    "forgotten-password": Access(EVERYONE, EVERYONE),
    "link": Access(EVERYONE, EVERYONE, "secret"),
    "account": Access(SIGNED_IN, SIGNED_IN),
    "change-password": Access(SIGNED_IN, SIGNED_IN),
    "tokens": Access(SIGNED_IN, SIGNED_IN),
    "revoke-token": acts(SIGNED_IN, "token"),
    "people": shows(CURATORS),
    "new-person": Access(CURATORS, CURATORS),
    "person": Access(CURATORS, CURATORS, "other"),
    "new-link": acts(CURATORS, "other"),
    "activate-person": acts(CURATORS, "other"),
    "jobs": shows(STAFF),
    "job": shows(STAFF, "job"),
    "job-state": shows(STAFF, "job"),
}
COLLECTION = {
    "melodies": shows(STAFF),
    "melody": shows(STAFF, "melody"),
    "melody-file": shows(STAFF, "melody"),
    "melody-change": acts(CURATORS, "melody"),
    "melody-lines": Access(CURATORS, CURATORS, "melody"),
    "melody-lines-preview": acts(CURATORS, "melody"),
    "melodies-move": acts(CURATORS),
    "norms": shows(STAFF),
    "norm-names": shows(STAFF),
    "norm": shows(STAFF, "norm"),
    "norm-file": shows(STAFF, "norm"),
    "norm-new": acts(CURATORS),
    "norm-change": acts(CURATORS, "norm"),
    "upload": Access(CURATORS, CURATORS),
    "upload-files": acts(CURATORS),
    "upload-report": shows(CURATORS, "upload"),
    "features": shows(STAFF),
    "melody-features": shows(STAFF, "melody"),
    "feature-power": shows(STAFF),
    "norm-features": Access(STAFF, STAFF, "norm"),
    "feature-histograms": shows(STAFF, "norm feature"),
}
SEARCH = {
    "fragment-search": shows(STAFF, query="q=C4+C4+G4+G4"),
    "fragment-echo": shows(STAFF, query="q=C4+C4+G4+G4"),
    "melody-relatives": shows(STAFF, "melody"),
    "melody-pair": shows(STAFF, "melody loose"),
    "norm-fit": shows(STAFF, "norm"),
    "norm-aligned": shows(STAFF, "norm"),
    "queue": shows(CURATORS),
    "queue-card": shows(CURATORS, query="melody={loose}"),
    "queue-reconsider": acts(CURATORS, "loose"),
    "queue-decisions": acts(CURATORS),
    "queue-decision": acts(CURATORS, "decision"),
}
ROUNDS = {
    "rating-home": shows(RATERS),
    "rating-comparisons": shows(RATERS, "open"),
    "rate": shows(RATERS, "assignment"),
    "rate-variant": shows(RATERS, "assignment semitones"),
    "rounds": shows(CURATORS),
    "round": shows(CURATORS, "closed"),
    "round-new": Access(CURATORS, CURATORS),
    "round-norms": shows(CURATORS),
    "round-edit": Access(CURATORS, CURATORS, "draft"),
    "round-review": Access(CURATORS, CURATORS, "comparison"),
    "round-draft": acts(CURATORS, "draft"),
    "round-raters": acts(CURATORS, "open"),
    "round-close": Access(CURATORS, CURATORS, "open"),
    "discussion": Access(ANY_ROLE, ANY_ROLE, "closed"),
    "discussion-comparison": Access(ANY_ROLE, ANY_ROLE, "comparison"),
}
RESULTS = {
    "results": shows(STAFF, query="round={closed}"),
    "results-distribution": shows(STAFF, query="round={closed}"),
    "results-melodies": shows(STAFF, query="round={closed}"),
    "results-coefficients": shows(STAFF, query="round={closed}"),
    "results-rounds": shows(STAFF, query="round={closed}"),
    "results-raters": shows(STAFF, query="round={closed}"),
    "results-items": shows(STAFF, query="round={closed}"),
    "results-exchange": shows(STAFF, query="round={closed}"),
    "results-import": acts(CURATORS),
    "motifs": Access(STAFF, CURATORS),
    "norm-motifs": shows(STAFF, "norm"),
    "publication": Access(STAFF, STAFF, query="round={closed}"),
    "publication-file": shows(STAFF),
    "research": shows(RESEARCHERS),
    "research-measures": shows(RESEARCHERS),
    "research-saved-hybrid": Access(RESEARCHERS, RESEARCHERS, "hybrid"),
    "research-ranking": Access(RESEARCHERS, RESEARCHERS),
    "research-round": shows(RESEARCHERS, "closed"),
    "research-comparisons": shows(RESEARCHERS, "closed"),
    "research-hybrid": Access(RESEARCHERS, RESEARCHERS, "closed"),
    "research-score": acts(RESEARCHERS, "closed"),
    "research-comparison": shows(RESEARCHERS, "comparison"),
    "research-norm": shows(RESEARCHERS, "norm", "round={closed}"),
}
API = {
    "api-root": shows(SIGNED_IN),
    "api-me": shows(SIGNED_IN),
    "api-schema": shows(SIGNED_IN),
    "api-docs": shows(SIGNED_IN),
    "assignment-list": shows(RATERS),
    "assignment-detail": shows(RATERS, "assignment"),
    "assignment-answers": Access(RATERS, RATERS, "assignment"),
    "assignment-motif-names": shows(RATERS, "assignment"),
    "assignment-submit": acts(RATERS, "assignment"),
    "api-melody-list": shows(STAFF),
    "api-melody-detail": Access(STAFF, CURATORS, "melody"),
    "api-melody-notes": shows(STAFF, "melody"),
    "api-melody-file": shows(STAFF, "melody"),
    "api-melody-lines": acts(CURATORS, "melody"),
    "api-melody-voice": acts(CURATORS, "melody"),
    "api-norm-list": Access(STAFF, CURATORS),
    "api-norm-detail": Access(STAFF, CURATORS, "norm"),
    "api-norm-file": shows(STAFF, "norm"),
    "api-norm-melodies": acts(CURATORS, "norm"),
    "api-norm-merge": acts(CURATORS, "norm"),
    "api-norm-split": acts(CURATORS, "norm"),
    "api-upload-list": acts(CURATORS),
    "api-upload-detail": shows(CURATORS, "upload"),
    "api-upload-report": shows(CURATORS, "upload"),
    "api-job-detail": shows(STAFF, "job"),
    "api-round-list": Access(STAFF, CURATORS),
    "api-round-detail": Access(STAFF, CURATORS, "closed"),
    "api-round-progress": shows(CURATORS, "open"),
    "api-round-refresh": acts(CURATORS, "draft"),
    "api-round-open": acts(CURATORS, "draft"),
    "api-round-close": acts(CURATORS, "open"),
    "api-round-raters": acts(CURATORS, "open"),
    "api-comparison-list": shows(STAFF, query="round={closed}"),
    "api-comparison-detail": Access(STAFF, CURATORS, "comparison"),
    "api-rating-list": shows(STAFF, query="round={closed}"),
    "api-rating-forms-and-modes": shows(STAFF, query="round={closed}"),
    "api-rating-comments": shows(STAFF, query="round={closed}"),
    "api-rating-consensus": shows(STAFF, query="round={closed}"),
    "api-table-detail": shows(STAFF, "table", "round={closed}"),
    "api-motif-list": shows(STAFF, query="norm={norm}"),
    "api-scored-item-list": shows(RESEARCHERS, query="round={closed}"),
    "api-feature-list": shows(STAFF),
    "api-feature-definitions": shows(STAFF),
    "api-feature-power": shows(STAFF, query="norm={norm}"),
    "api-measure-list": shows(RESEARCHERS),
    "api-score-list": shows(RESEARCHERS, query="reference={melody}&variant={melody}&measure=rawEd"),
    "api-search-relatives": shows(STAFF, query="melody={melody}"),
    "api-search-norms": shows(STAFF, query="melody={melody}"),
    "api-search-fragment": shows(STAFF, query="notes=C4+C4+G4+G4"),
}
TABLE = ACCOUNTS | COLLECTION | SEARCH | ROUNDS | RESULTS | API
