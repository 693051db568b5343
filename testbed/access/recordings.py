from testbed.access.who import CURATORS, PARTICIPANT, RATERS, STAFF, Access, acts, shows

TABLE = {
    "melody-attach": acts(CURATORS, "melody"),
    "attachment-original": shows(STAFF, "attachment"),
    "attachment-copy": shows(STAFF, "attachment 1"),
    "attachment-remove": acts(CURATORS, "attachment"),
    "attachment-marks": Access(CURATORS, CURATORS, "attachment"),
    "api-attachment-list": Access(STAFF, CURATORS),
    "api-attachment-detail": Access(STAFF, CURATORS, "attachment"),
    "api-attachment-file": shows(STAFF, "attachment"),
    "api-attachment-copy": shows(STAFF, "attachment"),
    "api-attachment-marks": acts(CURATORS, "attachment"),
    "round-recordings": shows(STAFF, "recorded"),
    "api-round-recordings-detail": shows(STAFF, "recorded"),
    "round-preview-recording": shows(CURATORS, "recorded side"),
    "rate-recording": shows(RATERS, "heard side"),
    "study-recording": shows(PARTICIPANT, "open pair side"),
}
