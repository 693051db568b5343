import pytest

from corpus.history.undoing import undo
from corpus.melodies.correcting import correct_music, text_of
from corpus.melodies.versions import set_archived
from corpus.models import HistoryEntry, MelodyRecord, Norm
from corpus.norms.operations import choose_reference, merge_norms, move_melodies, split_norm
from groundwork.derived import Waiting
from groundwork.errors import Refused
from similarity.aligned import alignments
from similarity.aligned.alignments import alignment_of, stored_tree
from similarity.aligned.correcting import align_afresh, correct_alignment
from tests.factories import make_melody
from tests.similarity.alignment.tunes import tune


def make_twins(name):
    """The machine puts each note of these with the same note of the others."""
    norm = Norm.objects.create(name=name)
    norm.reference, *_ = [make_melody(f"{name}{n}", tune(1, lines=2), norm) for n in range(3)]
    norm.save()
    return norm


def columns(norm):
    return {variant.id: variant.columns for variant in alignment_of(norm).synopsis.variants}


def delay(norm, melody, by):
    """A correction that no machine would make: every note goes with the next of the others."""
    later = [*columns(norm)[melody][1:], 99]
    effects = correct_alignment(norm, alignment_of(norm).state, melody, 0, later, by=by)
    return HistoryEntry.objects.get(pk=effects.entry)


def is_delayed(norm, melody, against):
    rows = columns(norm)
    return rows[melody][:10] == rows[against][1:11]


def test_a_correction_lasts_whatever_happens_to_the_norm(curator):
    norm, other = make_twins("a"), make_twins("b")
    assert not is_delayed(norm, "a1", "a0")
    delay(norm, "a1", curator)
    delay(other, "b2", curator)
    version = MelodyRecord.objects.get(pk="a1").current
    for change in (
        lambda: make_melody("added", tune(1, 3, lines=2), norm),
        lambda: set_archived(MelodyRecord.objects.get(pk="a2"), True, by=curator),
        lambda: choose_reference(norm, "added", by=curator),
        lambda: correct_music(version, text_of(version).rstrip() + "\nC2 D2 |]\n", by=curator),
        lambda: merge_norms(other, norm, by=curator),
    ):
        state = alignment_of(norm).state
        change()
        assert alignment_of(norm).state != state
        assert is_delayed(norm, "a1", "a0")
    rows = columns(norm)
    assert len(rows["a1"]) == len(rows["a0"]) + 2
    assert is_delayed(norm, "b2", "b0")
    assert rows["b0"] == rows["b1"]
    assert len(set(rows["b0"]) & set(rows["a0"])) >= len(rows["a0"]) - 1
    apart, _ = split_norm(norm, ["b0", "b2"], "Apart", by=curator)
    assert is_delayed(apart, "b2", "b0")


def test_a_variant_that_comes_back_has_its_correction_still(curator):
    norm = make_twins("a")
    delay(norm, "a1", curator)
    move_melodies(["a1"], None, by=curator)
    delay(norm, "a2", curator)
    move_melodies(["a1"], norm, by=curator)
    assert is_delayed(norm, "a1", "a0")
    assert is_delayed(norm, "a2", "a0")


def test_corrections_are_undone_and_done_again_in_their_order(curator):
    norm = make_twins("a")
    by_machine = columns(norm)
    first = delay(norm, "a1", curator)
    once = columns(norm)
    second = delay(norm, "a2", curator)
    twice = columns(norm)
    with pytest.raises(Refused, match=r"corrected since.* of a2 "):
        undo(first, by=curator)
    undone = [HistoryEntry.objects.get(pk=undo(entry, by=curator).entry) for entry in (second, first)]
    assert (columns(norm), alignment_of(norm).is_corrected) == (by_machine, False)
    with pytest.raises(Refused, match="earlier correction"):
        undo(undone[0], by=curator)
    undo(undone[1], by=curator)
    assert columns(norm) == once
    undo(undone[0], by=curator)
    afresh = align_afresh(norm, alignment_of(norm).state, by=curator)
    assert (columns(norm), alignment_of(norm).is_corrected) == (by_machine, False)
    assert align_afresh(norm, alignment_of(norm).state, by=curator).entry is None
    undo(HistoryEntry.objects.get(pk=afresh.entry), by=curator)
    assert columns(norm) == twice


def test_a_stale_or_impossible_correction_changes_nothing(curator):
    norm = make_twins("a")
    seen = alignment_of(norm).state
    delay(norm, "a1", curator)
    state, before = alignment_of(norm).state, columns(norm)
    for arguments, cause in [
        ((seen, "a2", 0, [-1]), "changed since you saw it"),
        ((state, "b0", 0, [-1]), "b0 is not in"),
        ((state, "a2", 0, [5]), "later column"),
        ((state, "a2", 500, [600]), "only the notes"),
    ]:
        with pytest.raises(Refused, match=cause):
            correct_alignment(norm, *arguments, by=curator)
    assert correct_alignment(norm, state, "a2", 0, before["a2"][:2], by=curator).entry is None
    assert columns(norm) == before
    assert HistoryEntry.objects.count() == 1


def test_a_large_norm_is_aligned_by_a_job_but_corrected_at_once(client, curator, run_jobs, monkeypatch):
    monkeypatch.setattr(alignments, "FEW_MELODIES", 2)
    norm = make_twins("a")
    address = f"/norms/{norm.pk}/aligned/"
    assert "Aligning the melodies of" in client.get(address).text
    run_jobs()
    assert "Drawing the tree of" in client.get(address).text
    assert client.get(f"{address}?download=tree.nwk").status_code == 503
    run_jobs()
    assert stored_tree(norm).groups[-1].distance == 0
    delay(norm, "a1", curator)
    assert is_delayed(norm, "a1", "a0")
    with pytest.raises(Waiting):
        stored_tree(norm)
    assert len(client.get(f"{address}?sort=tree").context["strip"].staves) == 3
    run_jobs()
    assert stored_tree(norm).groups[-1].distance > 0.5
