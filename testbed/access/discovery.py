from testbed.access.who import CURATORS, acts, shows

TABLE = {
    "proposals": shows(CURATORS),
    "proposals-rejected": shows(CURATORS),
    "proposal-card": shows(CURATORS, "proposed_norm"),
    "proposal-staves": shows(CURATORS, query="beside={melody}&melody={loose}"),
    "proposal-reconsider": acts(CURATORS, "proposed_norm"),
    "api-proposal-list": shows(CURATORS),
    "api-proposal-rejected": shows(CURATORS),
    "api-proposal-detail": shows(CURATORS, "proposed_norm"),
    "api-proposal-accept": acts(CURATORS, "proposed_norm"),
    "api-proposal-reject": acts(CURATORS, "proposed_norm"),
    "api-proposal-reconsider": acts(CURATORS, "proposed_norm"),
}
