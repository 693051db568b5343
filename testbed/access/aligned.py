from testbed.access.who import CURATORS, STAFF, acts, shows

TABLE = {
    "norm-aligned": shows(STAFF, "norm"),
    "api-alignment-detail": shows(STAFF, "norm"),
    "api-alignment-notes": shows(STAFF, "norm"),
    "api-alignment-positions": shows(STAFF, "norm"),
    "api-alignment-replacements": shows(STAFF, "norm"),
    "api-alignment-tree": shows(STAFF, "norm"),
    "api-alignment-file": shows(STAFF, "norm", "name=alignment.fasta"),
    "api-alignment-correct": acts(CURATORS, "norm"),
    "api-alignment-afresh": acts(CURATORS, "norm"),
}
