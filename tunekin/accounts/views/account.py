"""One's own account."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from corpus.downloads import requested_download
from corpus.refusals import shown_as_message
from corpus.roles import SignedInRequest, roles_of
from tunekin.accounts.domain.people import change_own_email
from tunekin.accounts.domain.tokens import create_token, revoke_token
from tunekin.accounts.forms import ChangePasswordForm, EmailForm, PasswordForm, TokenForm
from tunekin.accounts.tables import links_table
from tunekin.models import ApiToken


def account(request: SignedInRequest) -> HttpResponse:
    links = links_table(request.user)
    if download := requested_download(request, {"links": links}):
        return download
    form = EmailForm(request.POST or None, initial={"email": request.user.email})
    if form.is_valid():
        with shown_as_message(request):
            change_own_email(form.cleaned_data["email"], by=request.user)
            messages.success(request, "Your email address is saved.")
        return redirect("account")
    context = {"form": form, "links": links, "roles": sorted(roles_of(request.user))}
    return render(request, "accounts/account.html", context)


def change_password(request: SignedInRequest) -> HttpResponse:
    form_class = ChangePasswordForm if request.user.has_usable_password() else PasswordForm
    form = form_class(request.user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed, and you are signed out everywhere else.")
        return redirect("account")
    return render(request, "accounts/password.html", {"form": form})


@never_cache
def tokens(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        form, secret = TokenForm(), create_token(form.cleaned_data["name"], by=request.user)
    own = ApiToken.objects.filter(person=request.user).order_by("-revoked_at", "-pk")
    return render(request, "accounts/tokens.html", {"form": form, "secret": secret, "tokens": own})


@require_POST
def revoke(request: SignedInRequest, pk: int) -> HttpResponse:
    revoke_token(pk, by=request.user)
    return redirect("tokens")


urlpatterns = [
    path("account/", account, name="account"),
    path("account/password/", change_password, name="change-password"),
    path("account/tokens/", tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", revoke, name="revoke-token"),
]
