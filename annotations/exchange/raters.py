"""Whose accounts the ratings of an import go to.

A name in a file proves nothing: every study has a "Rater 1". So a rater gets a new, inactive account, unless
the import replaces the one that made their account, or the importer says that namesakes are the same people.
"""

from collections.abc import Collection, Mapping
from itertools import chain
from typing import NamedTuple

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group, User

from annotations.models import Participant, Round
from annotations.publication.pseudonyms import is_pseudonym
from annotations.rounds.names import marked_names
from corpus.importing.outcomes import Outcome, Result
from groundwork.roles import RATER, tidy_username
from groundwork.tables.errors import TableError
from groundwork.tables.names import name_key

SAME_PEOPLE = "Raters with the name of an account on this site are the same people"
CROWD = 20  # more raters than this are too many to tell of, or to list, one by one
LONGEST_NAME = 150  # of a user, in Django


class Raters(NamedTuple):
    accounts: dict[str, User]  # by name in the file
    made: set[str]  # the names whose accounts this import made, or one that it replaces
    report: list[Outcome]


def find_raters(first_rounds: Mapping[str, str], earlier: Collection[Round], same_people: bool) -> Raters:
    """`first_rounds` has the first round of each rater's name. `earlier` are the rounds being replaced."""
    _check_names(first_rounds)
    people = list(User.objects.order_by("pk"))
    namesakes = {name_key(text): person for person in people for text in (person.email, person.username)}
    exact = {person.username: person for person in people}
    former, raters = _former_accounts(earlier), Raters({}, set(), [])
    used: set[int] = set()
    taken, participants = set(namesakes), set(Participant.objects.values_list("person", flat=True))
    same, apart, new = list[str](), list[str](), list[User]()
    # A name that is exactly an account's has the first claim to it.
    for name in sorted(first_rounds, key=lambda name: (name not in exact, name)):
        namesake = exact.get(name) or namesakes.get(name_key(name))
        is_free = namesake and namesake.pk not in used and namesake.pk not in participants
        if same_people and namesake and is_free and not is_pseudonym(name):
            account = namesake
            if account != former.get(name):
                same.append(f"The ratings of “{name}” go to the account “{account}”, as the same person.")
        elif name in former and former[name].pk not in used:
            account = former[name]
        else:
            marked = (
                other
                for other in marked_names(tidy_username(name)[:100], tidy_username(first_rounds[name])[:40])
                if name_key(other) not in taken
            )
            username = next(chain([] if namesake else [tidy_username(name)], marked))
            new.append(account := User(username=username, password=make_password(None), is_active=False))
            taken.add(name_key(account.username))
            if namesake:
                apart.append(_kept_apart(name, namesake, account, namesake.pk in participants))
        if account != namesake or account == former.get(name):
            raters.made.add(name)
        raters.accounts[name] = account
        used.add(account.pk)
    Group.objects.get_or_create(name=RATER)[0].user_set.add(*User.objects.bulk_create(new))
    for said in same, apart:
        short = [f"{said[0]} So it is with {len(said) - 1:,} more raters."] if len(said) > CROWD else said
        raters.report.extend(Outcome(Result.WARNING, detail=detail) for detail in short)
    return raters


def imported_crowds() -> dict[Round, list[int]]:
    """The rounds whose import made too many accounts to list among the site's people, with their keys."""
    rounds = Round.objects.filter(imported=True).only("name", "withdrawn", "imported_raters")
    return {one: [*one.imported_raters.values()] for one in rounds if len(one.imported_raters) > CROWD}


def _check_names(names: Collection[str]) -> None:
    first: dict[str, str] = {}
    for name in sorted(names):
        if len(tidy_username(name)) > LONGEST_NAME:
            raise TableError(f"A rater's name has at most {LONGEST_NAME} characters: {name}")
        # Signing in ignores letter case and spacing, so two such accounts could not be told apart.
        if (other := first.setdefault(tidy_username(name).casefold(), name)) != name:
            raise TableError(
                f"The raters “{other}” and “{name}” differ only in letter case or spacing. "
                "Spell them the same, or clearly apart."
            )


def _former_accounts(earlier: Collection[Round]) -> dict[str, User]:
    """The accounts that the earlier imports made, by their names then in the file and now on the site.

    Pseudonyms are numbered anew in each archive, and a withdrawn round may be of another study than this
    one. Such an account is taken again only if none of its other ratings stay.
    """
    staying = Round.objects.filter(withdrawn=False).exclude(pk__in=[round_.pk for round_ in earlier])
    in_use = set(staying.values_list("raters", flat=True))
    found = {}
    for round_ in earlier:
        accounts = User.objects.in_bulk(round_.imported_raters.values())
        for filed_as, pk in round_.imported_raters.items():
            for name in accounts[pk].username, filed_as:
                if pk not in in_use or not (round_.withdrawn or is_pseudonym(name)):
                    found[name] = accounts[pk]
    return found


def _kept_apart(name: str, namesake: User, account: User, is_participant: bool) -> str:
    why = (
        "A pseudonym holds for one archive only."
        if is_pseudonym(name)
        else "A participant belongs to one round only."
        if is_participant
        else "If they are one person, import with the option for the same people."
    )
    return (
        f"“{name}” is taken to be someone other than this site’s “{namesake}”, and becomes “{account}”. {why}"
    )
