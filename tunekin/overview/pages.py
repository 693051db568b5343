"""Home: what waits for each of a person's roles, and what to do next."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotations.models import Round
from annotations.rating.own_rounds import own_rounds
from corpus.melodies.listing import count_melodies
from corpus.models import Norm
from groundwork.models import Job
from groundwork.pages import route
from groundwork.roles import CURATOR, RATER, RESEARCHER, SignedInRequest, roles_of
from tunekin.overview.first_steps import first_steps
from tunekin.overview.waiting import MOST_LISTED, rounds_under_way, tasks_of


@route("", "home")
def home(request: SignedInRequest) -> HttpResponse:
    roles = roles_of(request.user)
    if roles.isdisjoint({CURATOR, RESEARCHER}):
        return redirect("rating-home" if roles else "account")
    context: dict[str, Any] = {
        "own_rounds": own_rounds(request.user, only_unfinished=True) if RATER in roles else [],
        "tasks": tasks_of(request.user),
        "running": Job.objects.unfinished().count(),
        "closed": Round.objects.counted().order_by("-closed_at", "-pk")[:MOST_LISTED],
        "set_aside": Round.objects.closed().filter(set_aside=True).exists,  # asked only if none counts
        "melodies": count_melodies(q="", archived=False, duplicates=False),
        "norms": Norm.objects.count(),
    }
    if CURATOR in roles:
        steps = first_steps()
        next_step = next((step for step in steps if not step.done), None)
        context |= {"steps": steps, "next_step": next_step, "rounds": rounds_under_way()}
    return render(request, "overview/home.html", context)
