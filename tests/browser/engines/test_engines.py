"""Rating, listening, dragging and Back in each browser. The ratings are constructed."""

import pytest
from selenium.webdriver import Keys

from annotations.models import Assignment, Motif, Participant, Rating
from annotations.participants.questions import Question
from annotations.participants.sound_check import to_be_heard
from annotations.scheme import Scheme
from corpus.models import MelodyRecord, Norm
from groundwork.roles import CURATOR, RATER
from tests.annotations.participants.listening import give_link
from tests.corpus.attachments.recorded import marked_recording
from tests.factories import kern, make_melody, make_norm, make_person, make_round
from tests.similarity.aligned.test_corrections import columns, make_twins

pytestmark = pytest.mark.slow

# Notes what gets a class, which may be for too short a time to be asked about.
MARKED = """window.marked = new Set();
new MutationObserver(() => {
  for (const { dataset } of document.querySelectorAll(".sounding")) marked.add(`note ${dataset.note}`);
  for (const { dataset } of document.querySelectorAll(".heard")) marked.add(`line ${dataset.line}`);
}).observe(document.body, { subtree: true, attributeFilter: ["class"] });"""
ADD_SCRIPT = """const script = Object.assign(document.createElement("script"), { type: "module" });
script.src = arguments[0];
document.head.append(script);"""
PLAYS = Assignment.objects.values_list("reference_plays", "variant_plays")


def play(window, desktop, button, is_right):
    """Plays until the right pitches come from the speaker, and gives the number of plays.

    A browser on a busy machine drops sound that it has made too late.
    """
    for plays in range(1, 6):
        heard = desktop.listen()
        window.click(button)
        window.until(
            lambda heard=heard: is_right(heard()) or not window.has(".playing, #sound-check:disabled")
        )
        if not is_right(heard()):
            desktop.wait_for_speaker()
        if is_right(heard()):
            return plays
    raise AssertionError(f"{button} played {heard()}")


def stored():
    return "".join(Rating.objects.order_by("pk").values_list("value", flat=True))


def calls(reference, variant):
    """A norm of two short melodies, from kern tokens."""
    norm = Norm.objects.create(name="Calls")
    texts = ("\n".join(["**kern", "*M2/4", *notes.split(), "*-", ""]) for notes in (reference, variant))
    norm.reference, _ = (make_melody(f"call-{number}", text, norm) for number, text in enumerate(texts))
    norm.save()
    return norm


def test_rating_offline_submitting_and_back(window, server):
    rater = make_person("Rater", RATER)
    make_round([make_norm()], [rater])
    first, second = rater.assignments.order_by("position")
    window.sign_in(rater)
    window.go(f"/rate/{first.pk}/")
    window.press("0")
    window.click('[data-command="rate-1"]')
    window.press("2")  # a click leaves the keys with the cursor
    window.shows("#saving", "Saved")
    assert stored() == "012"

    server.loses_posts = True
    window.press("2", Keys.BACKSPACE, "1")
    window.says("#answer-notices", "not saved yet")
    window.driver.refresh()
    window.shows(".cell.unsaved", "1")
    window.shows("#saving", "Unsaved")
    assert stored() == "012"
    server.loses_posts = False
    window.run("dispatchEvent(new Event('online'))")
    window.shows("#saving", "Saved")
    assert stored() == "0121"

    window.press("t")
    window.drag(*(window.centre(f'.reference [data-note="{note}"]') for note in (1, 3)))
    window.drag(*(window.centre(f'.variant [data-note="{note}"]') for note in (4, 2)))
    window.press(Keys.ENTER, "leap", Keys.ENTER)
    ends = Motif.objects.values_list("reference_first", "reference_last", "variant_first", "variant_last")
    window.expect(lambda: list(ends.all()), [(1, 3, 2, 4)])
    window.press("t")

    left = "0" * window.texts(".cell").count("")
    window.press(Keys.ENTER)
    window.says("#message", "Still to rate")
    window.press(left, "c", "Alike", Keys.ESCAPE, Keys.ENTER)
    window.says(".heads", "Star-2")
    first.refresh_from_db()
    assert (first.handed_in, first.comment, stored()) == (True, "Alike", f"0121{left}")

    window.driver.back()
    window.shows("#saving", "Saved, submitted")
    window.shows(".cell", *f"0121{left}")
    window.shows('[data-answer="comment"]', "Alike")
    window.click(".cell")
    window.press("2")
    window.expect(stored, f"2121{left}")
    assert not second.ratings.exists()


def test_a_recording_and_the_notes_are_heard_and_marked(window, desktop):
    person = make_person("Both", CURATOR, RATER)
    norm = calls("{4c 4e} = {4g 4c}", "{4d 4f} = {4a 4d}")
    for melody, lines in ("call-0", (440, 660)), ("call-1", (880, 990)):
        marked_recording(melody, person, lines, seconds=0.6)
    make_round([norm], [person], presented={"recordings": True})
    window.sign_in(person)
    window.go(f"/rate/{person.assignments.get().pk}/")
    window.run(MARKED)

    def were(pitches, marks):
        return lambda heard: (
            heard[: len(pitches)] == pitches and window.run("return [...marked].sort()") == marks
        )

    recorded = play(window, desktop, '.line[data-line="2"] .reference .play', were([76], ["line 2"]))
    window.shows(".playing, .heard")
    window.press("o")
    marks = ["line 2", "note 0", "note 1"]
    synthesised = play(window, desktop, '.line[data-line="1"] .variant .play', were([62, 65], marks))
    window.shows(".playing, .sounding")
    window.expect(PLAYS.get, (recorded, synthesised))


def test_a_listening_study_is_joined_by_its_link(window, desktop):
    presented = {"notation": False, "most_plays": 9, "tempo": 120}
    round_ = make_round(
        [calls("{4ff}", "{4aa}")], [], Scheme((), ("overall",)), scale_range="0..100", presented=presented
    )
    link = give_link(
        round_,
        make_person("Curator", CURATOR),
        share=1,
        questions=[Question("Instrument")],
        completion_code="C0DE",
    )
    window.go(f"/study/{round_.pk}/join/{link.token}/?PROLIFIC_PID=5f3a")
    window.click("main .primary")
    window.find('main input[type="text"]').send_keys("Shawm", Keys.ENTER)

    window.texts("#sound-check")
    notes = to_be_heard(Participant.objects.get())
    play(window, desktop, "#sound-check", lambda heard: heard[:2] == notes.pitches[:2])
    for answer in notes:
        window.click(f'label:has([value="{answer}"])')
    window.click("main .primary")

    first = play(window, desktop, ".first .play", lambda heard: 77 in heard)
    window.shows(".play", "Play", "Play")
    second = play(window, desktop, ".second .play", lambda heard: 81 in heard)
    window.shows(".play", "Play", "Play")
    window.shows(".plays", f"{9 - first} plays left", f"{9 - second} plays left")
    window.drag(window.centre(".track"), [1300, window.centre(".track")[1]])
    window.shows(".thumb", "100")
    window.click('[data-command="submit"]')
    window.shows("#completion-code", "C0DE")
    window.driver.back()
    window.shows("#completion-code", "C0DE")
    assert (Participant.objects.get().answers, stored()) == (["Shawm"], "100")
    assert PLAYS.get(handed_in=True) == (first, second)


def test_dragging_files_and_notes_and_going_back_to_a_form(window, desktop, tmp_path, run_jobs):
    (tmp_path / "songs" / "old").mkdir(parents=True)
    for name, form in ("loose één", "AB"), ("songs/first", "CD"), ("songs/old/second", "ab"):
        (tmp_path / f"{name}.krn").write_text(kern(form))
    window.sign_in(make_person("Curator", CURATOR))
    window.go("/import/")
    window.find("textarea").send_keys("X:1")
    desktop.drop(
        [tmp_path / "loose één.krn", tmp_path / "songs"],
        lambda: window.has("#files.dragging"),
        lambda: window.has("#files output:not(:empty)"),
    )
    if window.driver.name == "MiniBrowser":  # unlike Safari, WebKitGTK keeps dropped files from every page
        window.says("#files output", "Choose them with the button")
        window.find("#chooser").send_keys("\n".join(map(str, tmp_path.rglob("*.krn"))))
    else:
        window.says("#files output", "Ready: loose één.krn, songs/first.krn, songs/old/second.krn.")
    window.click("#files .toolbar button:not([name])")
    window.says("main", "You can leave this page")
    run_jobs()
    window.says("main", "The import has finished")
    assert MelodyRecord.objects.count() == 3

    window.driver.back()
    window.says("#typed-notice", "back in its place")
    window.shows("textarea", "X:1")
    assert window.texts("#files button:enabled") == ["Preview", "Import files"]

    norm = make_twins("a")
    window.go(f"/norms/{norm.pk}/aligned/")
    window.drag(*(window.centre(f'[data-melody="a2"] [data-note="{note}"]') for note in (2, 1)))
    window.says("#outcome", "Notes 1 to 3 of a2 are moved")
    assert columns(norm)["a2"][:4] == [0, 1, 2, 4]


def test_the_pointer_finds_the_notes_of_enlarged_notation(window):
    make_melody("Tune", kern("AB"))
    window.sign_in(make_person("Curator", CURATOR))
    window.go("/melodies/Tune/")
    window.shows("[data-awaited]")
    window.drag(*(window.drawn_at(f'.score [data-note="{note}"]') for note in (2, 5)))
    assert window.run(
        "return ['first', 'last'].map((name) => document.querySelector(`[name=${name}]`).value)"
    ) == ["2", "5"]

    window.go("/melodies/Tune/lines/")
    window.texts(".gap")
    x, y = window.drawn_at('.line-editor [data-note="5"]')
    window.drag((x - 5, y))
    window.says("#lines output", "3 lines")
    assert window.run("return document.forms.lines.breaks.value") == "5 7"


def test_a_script_error_is_noticed(window):
    window.go("/sign-in/")
    window.run(ADD_SCRIPT, "/static/js/rating/page.js")  # which finds no worksheet here
    window.until(lambda: window.run("return localStorage.errors"))
    assert "TypeError" in window.leave()
