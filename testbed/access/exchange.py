from testbed.access.who import RATERS, STAFF, Access, acts, shows

NOT_RATING = STAFF - RATERS  # every rater of the study is in its open round

TABLE = {
    "results-exchange": shows(STAFF, query="round={closed}"),
    "closed-rounds": shows(STAFF),
    "closed-round": shows(STAFF, "closed"),
    "closed-round-change": acts(STAFF, "imported"),
    "closed-round-raters": shows(STAFF, "closed"),
    "closed-round-raters-change": acts(STAFF, "imported"),
    "api-closed-round-leave-raters-out": acts(STAFF, "imported"),
    "api-closed-round-bring-raters-back": acts(STAFF, "imported"),
    "api-closed-round-list": shows(STAFF),
    "api-closed-round-detail": shows(STAFF, "closed"),
    "api-closed-round-rename": acts(STAFF, "imported"),
    "api-closed-round-set-aside": acts(STAFF, "imported"),
    "api-closed-round-bring-back": acts(STAFF, "imported"),
    "api-closed-round-withdraw": acts(STAFF, "imported"),
    "api-closed-round-restore": acts(STAFF, "imported"),
    "motifs": shows(STAFF),
    "norm-motifs": shows(STAFF, "norm"),
    "norm-characteristic": shows(NOT_RATING, "norm"),
    "norm-motif-holders": shows(NOT_RATING, "norm 1"),
    "api-characteristic-list": shows(NOT_RATING, query="norm={norm}"),
    "api-characteristic-occurrences": shows(NOT_RATING, query="norm={norm}"),
    "api-characteristic-melodies": shows(NOT_RATING, query="norm={norm}&motif=M1"),
    "publication": Access(STAFF, STAFF, query="round={closed}"),
    "publication-file": shows(STAFF, "publication"),
    "api-motif-list": shows(STAFF, query="norm={norm}"),
}
