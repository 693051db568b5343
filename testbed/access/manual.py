from testbed.access.who import SIGNED_IN, shows

TABLE = {
    "manual": shows(SIGNED_IN),
    "manual-page": shows(SIGNED_IN, "guide/rating"),
    "manual-examples": shows(SIGNED_IN),
    "manual-image": shows(SIGNED_IN, "rating.png"),
}
