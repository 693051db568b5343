from testbed.access.who import STAFF, shows

TABLE = {
    "fragment-search": shows(STAFF, query="q=C4+C4+G4+G4"),
    "fragment-echo": shows(STAFF, query="q=C4+C4+G4+G4"),
    "melody-relatives": shows(STAFF, "melody"),
    "melody-pair": shows(STAFF, "melody loose"),
    "norm-fit": shows(STAFF, "norm"),
    "api-search-relatives": shows(STAFF, query="melody={melody}"),
    "api-search-norms": shows(STAFF, query="melody={melody}"),
    "api-search-fragment": shows(STAFF, query="notes=C4+C4+G4+G4"),
}
