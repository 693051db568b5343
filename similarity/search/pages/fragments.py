"""Search by a fragment: typed, played on the page's keyboard, or selected in a score."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString

from corpus.melodies.api.filters import MelodyFilter
from corpus.melodies.engraving import EngravedLine, sound_of, staves_or_blanks
from corpus.models import MelodyVersion
from corpus.notation.engraving import engrave_lines
from corpus.notation.errors import NotationError
from corpus.notation.typed import NOTATIONS, read_typed
from groundwork.pages import requested_download, requested_filters, requested_page, route
from groundwork.roles import CURATOR, RESEARCHER
from similarity.search.index import index_status
from similarity.search.matches import mark

if TYPE_CHECKING:
    from similarity.alignment.fragments import Fragment

MOST_HITS = 100
ON_A_PAGE = 10


class Query(NamedTuple):
    """What was asked for. It can be shown in notation although it has an error."""

    fragments: "Sequence[Fragment]" = ()
    staves: Sequence[EngravedLine] = ()
    error: str = ""
    notation: str = ""
    selection: dict[str, Any] | None = None


class FragmentFilter(MelodyFilter):
    on_pages = {"q": "words"}  # `q` has the notes


class SelectionForm(forms.Form):
    version = forms.ModelChoiceField(MelodyVersion.objects.select_related("record"))
    first = forms.IntegerField(min_value=0)
    last = forms.IntegerField(min_value=0)


@route("search/", "fragment-search", CURATOR, RESEARCHER, method="GET")
def fragment_search(request: HttpRequest) -> HttpResponse:
    from similarity.search.fragments import hits_by_version, with_records
    from similarity.search.tables import hits_table

    query, filters = _query(request), requested_filters(request, FragmentFilter)
    context: dict[str, Any] = {"query": query, "filters": filters}
    context |= {"index": index_status(), "notations": NOTATIONS}
    if query.fragments:
        hits = hits_by_version(query.fragments, MOST_HITS, **filters)
        offers = {"hits": lambda: hits_table(with_records(hits))}
        if download := requested_download(request, offers, prefix="fragment"):
            return download
        page = requested_page(request, hits, ON_A_PAGE)
        found = with_records(list(page))
        scores = staves_or_blanks([(hit.record.current, 0) for hit in found])
        shown = [
            (hit, _lines_with(hit.record.current, dict(zip(hit.notes, hit.same_pitch, strict=True)), score))
            for hit, score in zip(found, scores, strict=True)
        ]
        context |= {"page": page, "hits": shown, "cut": len(hits) == MOST_HITS}
    return render(request, "similarity/search/search.html", context)


@route("search/echo/", "fragment-echo", CURATOR, RESEARCHER, method="GET")
def fragment_echo(request: HttpRequest) -> HttpResponse:
    """The part of the page that shows what has been typed so far."""
    return render(request, "similarity/search/echo.html", {"query": _query(request), "typing": True})


def _query(request: HttpRequest) -> Query:
    rhythm = "pitch_only" not in request.GET
    if "version" in request.GET:
        return _selected(SelectionForm(request.GET), rhythm)
    if request.GET.get("q", "").strip():
        notation = request.GET.get("notation") or ("names" if request.GET.get("played") else "")
        return _typed(request.GET["q"], notation, rhythm)
    return Query()


def _typed(text: str, notation: str, rhythm: bool) -> Query:
    from similarity.alignment.fragments import MOST_NOTES, FragmentError
    from similarity.search.fragments import typed_fragments

    query = Query()
    try:
        typed = read_typed(text, notation)
        melody = typed.melody
        if len(melody.events) > 3 * MOST_NOTES:
            raise FragmentError(f"A fragment has at most {MOST_NOTES} notes, and few rests.")
        staff = EngravedLine(1, SafeString(engrave_lines(melody)[0]), sound_of(melody, range(len(melody))))
        query = Query(staves=[staff], notation=NOTATIONS[typed.notation])
        return query._replace(fragments=typed_fragments(typed, rhythm=rhythm))
    except (NotationError, FragmentError) as error:
        return query._replace(error=str(error))


def _selected(form: SelectionForm, rhythm: bool) -> Query:
    from similarity.alignment.fragments import Fragment, FragmentError

    chosen = form.cleaned_data if form.is_valid() else None
    if not chosen or not chosen["first"] <= chosen["last"] < chosen["version"].note_count:
        return Query(
            error="This link names notes that are not there. Select them again on the melody’s page."
        )
    version, notes = chosen["version"], range(chosen["first"], chosen["last"] + 1)
    [score] = staves_or_blanks([(version, 0)])
    query = Query(staves=_lines_with(version, dict.fromkeys(notes, True), score), selection=chosen)
    try:
        return query._replace(fragments=[Fragment.of(version.melody, notes.start, notes.stop, rhythm=rhythm)])
    except FragmentError as error:
        return query._replace(error=str(error))


def _lines_with(
    version: MelodyVersion, same_pitch: dict[int, bool], score: list[EngravedLine]
) -> list[EngravedLine]:
    line = version.melody.notes.line
    return mark(score[line[min(same_pitch)] : line[max(same_pitch)] + 1], same_pitch)
