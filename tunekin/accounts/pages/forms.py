from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.contrib.auth.models import User

from groundwork.roles import CURATOR, RATER, RESEARCHER
from tunekin.accounts.links import can_mail
from tunekin.accounts.people import find_person
from tunekin.accounts.secrets import new_secret

ROLE_CHOICES = [
    (RATER, "Rater: compares melodies and rates them"),
    (CURATOR, "Curator: imports melodies, runs rounds and invites people"),
    (RESEARCHER, "Researcher: reads and exports the results"),
]


class SignInForm(auth.AuthenticationForm):
    username = auth.UsernameField(
        label="Name or email address", widget=forms.TextInput({"autofocus": True, "autocomplete": "username"})
    )
    error_messages = {
        **auth.AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match an active account.",
    }

    def clean_username(self) -> str:
        """One spelling for each person, so that all attempts count towards one limit."""
        typed = self.cleaned_data["username"]
        person = find_person(typed)
        return person.username if person else typed.lower()


class NameForm(forms.Form):
    name = forms.CharField(max_length=150, help_text="Used to sign in, and shown in the tables.")
    email = forms.EmailField(label="Email address (optional)", required=False, max_length=254)


class OnceForm(forms.Form):
    """Its key tells a form that is sent twice from a new one (see `tickets.py`)."""

    key = forms.CharField(widget=forms.HiddenInput, required=False, initial=new_secret)


class PersonForm(NameForm):
    roles = forms.MultipleChoiceField(
        choices=ROLE_CHOICES,
        widget=forms.CheckboxSelectMultiple,
        initial=[RATER],
        error_messages={"required": "Tick at least one role. Someone who needs none can be deactivated."},
    )


class NewPersonForm(PersonForm, OnceForm):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        if can_mail():
            self.fields["email"].label, self.fields["email"].required = "Email address", True


class LinkForm(OnceForm):
    email = forms.EmailField(label="Mail it to", required=False, max_length=254)


class PasswordForm(auth.SetPasswordForm):
    # Never filled in beforehand: someone else may have chosen the address that the account has.
    email = forms.EmailField(
        label="Your email address",
        help_text="If you forget your password, a link goes here. Use an address that only you read.",
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )

    def __init__(self, user: User, *arguments: Any) -> None:
        super().__init__(user, *arguments)
        self.fields["new_password1"].help_text = "At least 10 characters. A few unrelated words work well."
        self.fields["new_password2"].label = "The same password again"
        self.fields["new_password2"].help_text = ""
        if not can_mail():
            del self.fields["email"]


class ChangePasswordForm(PasswordForm):
    old_password = forms.CharField(
        label="Present password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password", "autofocus": True}),
    )
    field_order = ["old_password"]


class OldPasswordForm(forms.Form):
    password = forms.CharField(
        label="The password you had before the link",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "off"}),
    )


class OldAndNewPasswordForm(PasswordForm):
    password = OldPasswordForm.base_fields["password"]
    field_order = ["password"]


class FirstCuratorForm(PasswordForm):
    name = NameForm.base_fields["name"]
    field_order = ["name", "email"]


class EmailForm(forms.Form):
    email = forms.EmailField(label="Email address", required=False, max_length=254)


class ResetForm(forms.Form):
    name = forms.CharField(label="Name or email address", max_length=254)


class TokenForm(OnceForm):
    name = forms.CharField(label="What is it for?", max_length=100)
