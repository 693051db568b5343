from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.contrib.auth.models import User

from corpus.roles import CURATOR, RATER, RESEARCHER
from tunekin.accounts.domain.people import find_person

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


class PersonForm(NameForm):
    roles = forms.MultipleChoiceField(
        choices=ROLE_CHOICES, widget=forms.CheckboxSelectMultiple, initial=[RATER]
    )


class PasswordForm(auth.SetPasswordForm):
    def __init__(self, user: User, *arguments: Any) -> None:
        super().__init__(user, *arguments)
        self.fields["new_password1"].help_text = "At least 10 characters. A few unrelated words work well."
        self.fields["new_password2"].label = "The same password again"
        self.fields["new_password2"].help_text = ""


class ChangePasswordForm(PasswordForm, auth.PasswordChangeForm):
    pass


class FirstCuratorForm(PasswordForm, NameForm):
    field_order = ["name", "email"]


class EmailForm(forms.Form):
    email = forms.EmailField(label="Email address", required=False, max_length=254)


class ResetForm(forms.Form):
    name = forms.CharField(label="Name or email address", max_length=254)


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)
