"""What views are made of."""

from groundwork.pages.downloads import requested_download
from groundwork.pages.filters import id_in, requested_filters
from groundwork.pages.paging import requested_page
from groundwork.pages.refusals import shown_as_message, tell
from groundwork.pages.returning import redirect_back
from groundwork.pages.routing import route
