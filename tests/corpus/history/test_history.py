import random
from contextlib import suppress

import pytest
from django.db import connection

from annotations.models import Comparison, Round
from corpus.history import entries
from corpus.history.undoing import undo
from corpus.melodies import versions
from corpus.melodies.preparing import Tune
from corpus.melodies.storing import changing_collection, prepare_one, store_versions
from corpus.models import HistoryEntry, MelodyRecord, Norm
from corpus.norms.operations import (
    choose_reference,
    create_norm,
    dissolve_norm,
    find_norm,
    merge_norms,
    move_melodies,
    rename_norm,
    split_norm,
)
from corpus.notation.readers.kern import read
from groundwork.errors import Refused
from similarity.models import Decision
from similarity.sorting.decisions import decide, reconsider, rejected_for
from tests.corpus.collection import norms, record
from tests.factories import kern, make_melody, make_norm, make_round


@pytest.fixture
def x(curator):
    return make_norm("X")


@pytest.fixture
def y(curator):
    return make_norm("Y", ["CD"])


def undone(effects, by=None):
    return undo(HistoryEntry.objects.get(pk=effects.entry), by=by)


def draft_of(*chosen, name="Draft"):
    draft = Round.objects.create(name=name, per_line=["rhythm"], whole=[])
    draft.norms.set(chosen)
    return draft


def stored(titles, entry=None):
    """What a batch of an import does."""
    source = record("X-0").current.source_id
    tunes = [prepare_one(Tune(pk, source, 0, read(kern("CD", title)))) for pk, title in titles.items()]
    with changing_collection(None, entry) as entry:
        store_versions(tunes, by=None)
        return entries.report(entry, "Import.")


def everything():
    connection.check_constraints()
    fields = ("pk", "current", "norm", "norm_chosen", "title", "archived", "text__words")
    return [
        sorted(rows, key=str)
        for rows in (
            MelodyRecord.objects.values_list(*fields),
            Norm.objects.values_list(),
            Round.norms.through.objects.values_list("round", "norm"),
            Decision.objects.values_list(),
            Comparison.objects.values_list(),
        )
    ]


def test_a_merge_says_all_that_it_changed_and_is_undone_whole(x, y, curator):
    make_round([x], [])
    draft_of(x)
    make_melody("loose")
    decide("loose", "reject", [x.pk], by=curator)
    before = everything()
    merged = merge_norms(x, y, by=curator)
    assert merged[:2] == (
        "“X” is merged into “Y”.",
        [
            "X-0 is no longer a reference: “Y” keeps Y-0.",
            "The draft “Draft” has “Y” in its place.",
            "The queue's rejection of “X” for loose now holds for “Y”.",
        ],
    )
    assert rejected_for(y, ["loose"]) == {"loose"}
    after = everything()
    taken_back = undone(merged, curator)
    assert (taken_back.done, everything()) == ("Undone: “X” is merged into “Y”.", before)
    assert "has undone that already" in undone(merged).done
    assert (undone(taken_back).done, everything()) == ("Done again: “X” is merged into “Y”.", after)
    undone(merged)
    assert everything() == before
    assert [entry.who for entry in entries.listed_entries("merged")] == ["The operator"] * 2 + [
        str(curator)
    ] * 2


def test_a_draft_that_has_opened_since_is_left_alone(x, y):
    draft = draft_of(x)
    merged = merge_norms(x, y, by=None)
    Round.objects.update(status="open")
    assert undone(merged).also == ["The round “Draft” has opened since, and stays as it is."]
    assert (list(draft.norms.all()), norms()["X"][0]) == ([y], "X-0")


@pytest.mark.parametrize(
    ("first", "later", "cause"),
    [
        ("move", lambda x, y: move_melodies(["X-1"], None, by=None), "X-1 is now unclassified"),
        ("move", lambda x, y: choose_reference(y, "X-1", by=None), "has become the reference of “Y”"),
        ("move", lambda x, y: dissolve_norm(x, by=None), "“X” no longer exists.*is dissolved"),
        ("rename", lambda x, y: create_norm("x.", by=None), "another norm named “x.”"),
        (
            "reference",
            lambda x, y: versions.set_archived(record("X-0"), True, by=None),
            "X-0 has been archived",
        ),
        ("reference", lambda x, y: move_melodies(["X-0"], y, by=None), "X-0 is no longer in “X”"),
        ("create", lambda x, y: draft_of(find_norm("Z")), "chosen for the round “Draft”"),
        (
            "create",
            lambda x, y: move_melodies(["X-2"], find_norm("Z"), by=None),
            "X-2 has since",
        ),
        ("add", lambda x, y: move_melodies(["new"], x, by=None), "new has been sorted since"),
        (
            "add",
            lambda x, y: versions.set_lines(record("new").current, [2], by=None),
            "lines of new are saved",
        ),
    ],
)
def test_an_undo_that_would_overrule_later_work_is_refused_with_the_cause(x, y, first, later, cause):
    effects = {
        "move": lambda: move_melodies(["X-1"], y, by=None),
        "rename": lambda: rename_norm(x, "Z", by=None),
        "reference": lambda: choose_reference(x, "X-1", by=None),
        "create": lambda: create_norm("Z", ["X-1"], by=None)[1],
        "add": lambda: stored({"new": ""}),
    }[first]()
    later(x, y)
    before = everything(), HistoryEntry.objects.count()
    with pytest.raises(Refused, match=cause):
        undone(effects)
    assert (everything(), HistoryEntry.objects.count()) == before


def test_a_merge_of_names_that_look_alike_can_be_undone(x):
    twin = make_norm("X.", ["CD"])
    assert (find_norm("X."), find_norm("X")) == (twin, x)
    undone(merge_norms(twin, x, by=None))
    assert list(norms()) == ["X", "X."]


def test_an_import_of_many_transactions_is_one_entry(x):
    before, entry = everything(), entries.begin_entry("Import.", by=None)
    assert not entries.listed_entries()
    stored({"new": "", "X-1": "Another title"}, entry)
    effects = stored({"newer": ""}, entry)
    assert list(entries.listed_entries(melody="new")) == list(entries.listed_entries(norm=x.pk)) == [entry]
    assert undone(effects).also == ["new and newer are no longer in the collection."]
    assert everything() == before
    with pytest.raises(Refused, match="undid this import"):
        stored({"newest": ""}, entry)
    stored({"new": "Again"})
    assert (record("new").title, record("new").archived) == ("Again", False)


def test_a_melody_in_an_opened_round_stays_in_the_collection(x):
    added = stored({"new": ""})
    moved = move_melodies(["new"], x, by=None)
    make_round([x], [])
    undone(moved)
    with pytest.raises(Refused, match="new is in the round “Round 1”"):
        undone(added)


def test_what_changes_nothing_says_so_and_is_not_listed(x):
    repeats = [
        move_melodies(["X-1"], x, by=None),
        rename_norm(x, "X ", by=None),
        choose_reference(x, "X-0", by=None),
        versions.confirm_lines(record("X-0").current, by=None),
    ]
    assert all("already" in effects.done and not effects.entry for effects in repeats)
    assert not HistoryEntry.objects.exists()


@pytest.mark.parametrize("seed", range(2))
def test_random_work_is_undone_to_the_start(x, y, curator, seed):
    chance = random.Random(seed)
    make_round([x], [])
    draft_of(x, y)
    draft_of(x, name="Other draft")
    make_melody("loose")

    def melody():
        return chance.choice(MelodyRecord.objects.order_by("pk"))

    def norm():
        return chance.choice(Norm.objects.all())

    def name():
        return chance.choice("XYZVW")

    operations = [
        lambda: move_melodies([melody().pk], chance.choice([norm(), None]), by=curator),
        lambda: create_norm(name(), [melody().pk], by=curator),
        lambda: rename_norm(norm(), name(), by=curator),
        lambda: choose_reference(norm(), melody().pk, by=curator),
        lambda: split_norm(norm(), [melody().pk], name(), by=curator),
        lambda: merge_norms(norm(), norm(), by=curator),
        lambda: Norm.objects.count() > 1 and dissolve_norm(norm(), by=curator),
        lambda: versions.set_archived(melody(), chance.random() < 0.5, by=curator),
        lambda: versions.set_lines(melody().current, [chance.randrange(1, 9)], by=curator),
        lambda: stored({chance.choice(["new", "X-1"]): name()}),
        lambda: decide(melody().pk, chance.choice(Decision.Verdict.values), [norm().pk], by=curator),
        lambda: reconsider(melody(), by=curator),
        *[lambda: states and undo(chance.choice(states)[0], by=curator)] * 4,
    ]
    states = []
    for _ in range(40):
        before, latest = everything(), HistoryEntry.objects.first()
        with suppress(Refused):
            chance.choice(operations)()
        if (entry := HistoryEntry.objects.first()) == latest:
            assert everything() == before
        else:
            states.append((entry, before))
        assert all(reference in (None, *members) for reference, members in norms().values())
    assert len(states) > 10
    for entry, before in reversed(states):
        undo(entry, by=curator)
        assert everything() == before
