from testbed.access.who import CURATORS, STAFF, Access, acts, shows

TABLE = {
    "fields": shows(STAFF),
    "field": shows(STAFF, "field"),
    "field-new": acts(CURATORS),
    "field-change": acts(CURATORS, "field"),
    "fields-edit": Access(CURATORS, CURATORS),
    "melody-fields": acts(CURATORS, "melody"),
    "api-field-list": Access(STAFF, CURATORS),
    "api-field-detail": Access(STAFF, CURATORS, "field"),
    "api-field-values": shows(STAFF, "field"),
    "api-field-edit": acts(CURATORS, "field"),
    "api-field-catalogue": shows(STAFF),
}
