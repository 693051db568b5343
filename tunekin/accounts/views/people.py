"""The curator's pages for people."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from corpus.downloads import requested_download
from corpus.paging import requested_page
from corpus.refusals import shown_as_message
from corpus.roles import CURATOR, SignedInRequest, role_required
from tunekin.accounts.domain.links import LIFETIME, Purpose, issue_link
from tunekin.accounts.domain.mail import can_mail, mail_password_link
from tunekin.accounts.domain.people import add_person, change_person, set_active
from tunekin.accounts.forms import PersonForm
from tunekin.accounts.tables import links_table, people_table


@role_required(CURATOR)
def people(request: SignedInRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    matches = Q(username__icontains=text) | Q(email__icontains=text) | Q(groups__name__iexact=text)
    found = User.objects.filter(matches).distinct().order_by("-is_active", Lower("username"))
    found = found.prefetch_related("groups")
    if download := requested_download(request, {"people": lambda: people_table(found)}):
        return download
    page = requested_page(request, found, 50)
    links = {(row, "Name"): reverse("person", args=[person.pk]) for row, person in enumerate(page)}
    return render(
        request, "accounts/people.html", {"page": page, "table": people_table(page), "links": links}
    )


@role_required(CURATOR)
@never_cache
def new_person(request: SignedInRequest) -> HttpResponse:
    form = PersonForm(request.POST or None)
    if form.is_valid():
        with shown_as_message(request):
            person = add_person(**form.cleaned_data, by=request.user)
            if can_mail() and person.email and _mailed(request, person):
                return redirect("people")
            return _show_link(request, person, Purpose.PASSWORD)
    return render(request, "accounts/new_person.html", {"form": form, "can_mail": can_mail()})


@role_required(CURATOR)
def person_page(request: SignedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    links = links_table(person)
    if download := requested_download(request, {"links": links}, prefix=person.username):
        return download
    roles = [group.name for group in person.groups.all()]
    form = PersonForm(
        request.POST or None, initial={"name": person.username, "email": person.email, "roles": roles}
    )
    if person.last_login and person != request.user:
        form.fields["email"].disabled = True
        form.fields["email"].help_text = "Only they can change it now."
    if form.is_valid():
        with shown_as_message(request):
            change_person(person, **form.cleaned_data, by=request.user)
            messages.success(request, f"Saved {form.cleaned_data['name']}.")
            resigned = person == request.user and CURATOR not in form.cleaned_data["roles"]
            return redirect("home" if resigned else "people")
    context = {"person": person, "form": form, "links": links, "can_mail": can_mail() and person.email}
    return render(request, "accounts/person.html", context)


@role_required(CURATOR)
@require_POST
@never_cache
def new_link(request: SignedInRequest, pk: int) -> HttpResponse:
    person, purpose = get_object_or_404(User, pk=pk), request.POST.get("purpose")
    if purpose == "mail":
        _mailed(request, person)
    else:
        with shown_as_message(request):
            return _show_link(request, person, Purpose.SIGN_IN if purpose == "sign-in" else Purpose.PASSWORD)
    return redirect("person", pk)


@role_required(CURATOR)
@require_POST
def activate(request: SignedInRequest, pk: int) -> HttpResponse:
    person, active = get_object_or_404(User, pk=pk), request.POST.get("active") == "yes"
    with shown_as_message(request):
        set_active(person, active, by=request.user)
        messages.success(request, f"{person} is {'active again' if active else 'deactivated'}.")
    return redirect("person", pk)


def _mailed(request: SignedInRequest, person: User) -> bool:
    with shown_as_message(request):
        mail_password_link(person, by=request.user)
        messages.success(request, f"A link to set a password is on its way to {person.email}.")
        return True
    return False


def _show_link(request: SignedInRequest, person: User, purpose: Purpose) -> HttpResponse:
    url = request.build_absolute_uri(settings.SITE_URL + issue_link(person, purpose, by=request.user))
    context = {"person": person, "url": url, "purpose": purpose.label, "days": LIFETIME.days}
    return render(request, "accounts/issued_link.html", context)


urlpatterns = [
    path("people/", people, name="people"),
    path("people/new/", new_person, name="new-person"),
    path("people/<int:pk>/", person_page, name="person"),
    path("people/<int:pk>/link/", new_link, name="new-link"),
    path("people/<int:pk>/active/", activate, name="activate-person"),
]
