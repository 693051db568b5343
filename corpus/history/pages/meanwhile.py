"""For pages and forms about things that someone else may have changed since the page was shown."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode

from corpus.history.entries import last_name, melody_is_gone, newest_step, norm_is_gone, refuse_if_overruling
from corpus.melodies.storing import changing_collection
from corpus.models import MelodyRecord, Norm
from groundwork.pages import id_in
from groundwork.pages.routing import View
from groundwork.roles import CURATOR, SignedInRequest, roles_of

Result = TypeVar("Result")


def unless_overruling(request: SignedInRequest, operation: Callable[[], Result]) -> Result:
    """Refuse the operation if it changes what was changed after the form's `{% seen_until %}`."""
    with changing_collection(request.user) as entry:
        result = operation()
        refuse_if_overruling(entry, step_seen(request))
        return result


def step_seen(request: HttpRequest) -> int:
    """The form's `{% seen_until %}`. A form without it overrules nothing that has been done so far."""
    seen = id_in(request.POST.get("seen", ""))
    return newest_step() if seen is None else seen


def explains_what_is_gone(view: View) -> View:
    """For a view of the norm `pk` or the melody `melody_id`: say what became of it, and show its history."""

    @wraps(view)
    def explaining(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        try:
            return view(request, **parts)
        except Http404:
            norm, melody = parts.get("pk"), parts.get("melody_id")
            if norm and not Norm.objects.filter(pk=norm).exists() and last_name(norm):
                return _explain(request, norm_is_gone(norm), {"norm": norm}, "norms")
            if melody and MelodyRecord.with_removed.filter(pk=melody, removed=True).exists():
                return _explain(request, melody_is_gone(melody), {"melody": melody}, "melodies")
            raise

    return explaining


def _explain(request: HttpRequest, sentence: str, subject: dict[str, Any], its_list: str) -> HttpResponse:
    if request.method == "POST":
        messages.error(request, f"Nothing was changed. {sentence}")
    else:
        messages.info(request, sentence)
    if CURATOR in roles_of(request.user):
        return redirect(f"{reverse('history')}?{urlencode(subject)}")
    return redirect(its_list)
