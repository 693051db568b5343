"""Loaded by Schemathesis. OpenAPI cannot say these few things, so a call that fits it may get these 400s."""

import re

import schemathesis
from schemathesis.core.failures import AcceptedNegativeData
from schemathesis.openapi.checks import RejectedPositiveData

REFUSALS = [
    # What a call names has to exist on this site.
    r"There is no [a-z ]+ “",
    r"These rounds have no \w+ “",
    r"No closed round has the dimension “",
    r"You have no assignments in round ",
    r"“.*” is not one of ",  # the measures, of which researchers can save more
    # One parameter or another is needed.
    r"Give a `norm`, or a filter",
    r"Give either a scheme, or dimensions",
    # Text with a grammar of its own.
    r"“.*” is no condition\.",
    r"“.*” is not a (note name|scale)\.",
    r"This cannot be read as ABC\.",
    # No text may hold NUL or half a character, and spaces alone count as empty.
    r"The text contains a NUL character|Null characters are not allowed|Surrogate characters are not allowed",
    r"This field may not be blank",
]


@schemathesis.hook
def filter_failure(context, failure, case, response):
    if isinstance(failure, AcceptedNegativeData) and case.media_type == "multipart/form-data":
        return "violates `type`" not in failure.message  # in a form, 1, "1" and [1] are the same bytes
    if not isinstance(failure, RejectedPositiveData):
        return True
    return not re.match(rf"([\w.]+: )?({'|'.join(REFUSALS)})", response.json()["detail"], re.DOTALL)
