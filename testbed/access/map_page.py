from testbed.access.who import STAFF, shows

TABLE = {
    "map": shows(STAFF),
    "map-points": shows(STAFF),
    "map-melodies": shows(STAFF, query="melody={melody}"),
    "api-map-list": shows(STAFF),
}
