"""Humdrum **kern. Braces mark the lines, and a **text or **silbe spine holds the lyrics."""

import re
from itertools import chain, groupby, pairwise, repeat, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import MAX_EVENTS, MAX_NOTES, TOO_LONG, Bar, Event, Melody
from corpus.notation.readers import kern_comments, kern_tokens
from corpus.notation.readers.humdrum import Spine, read_spines
from corpus.notation.readers.remarks import VERSES, Remarks
from corpus.notation.verses import MAX_VERSES, trimmed

# No possessive quantifiers: Python before 3.11.5 mismatches them.
_AFTER_MUSIC = re.compile(r"\n\*-[^\n]*(.*?)(?=\n\*|\Z)", re.DOTALL)
_MAX_ROWS = 20 * MAX_NOTES  # other parts have rows of their own
# A record, or a comment that is no instruction for layout and no numbering of the Meertens files' lines.
_RECORD = re.compile(
    r"!!!([^!:]{1,60}):(.*)|!! (NLB [^:]+):(.*)|!!+(?!!|LO:|(?:line|page)break:| segment [\d.]+$)(.*)"
)
_LOCAL_COMMENT = re.compile(r"(?!!!).*?[^!\s]")
_LYRICS = ("**text", "**silbe")
_TEMPO = re.compile(r"\*MM([0-9]{1,3}(\.[0-9]+)?)")
_ENDING = re.compile(r"\*>(?:[A-Za-z]+|bar[0-9]+ending)([1-9](?:,[1-9])*)")
_PITCH = re.compile(r"(?![*=]|.*r).*[a-gA-G]")
_WORD = re.compile(r"(?![*=]).*[^\W_]")
_NULL = frozenset({".", "", "*", "|", "_"})
COMMENT = "Comment"  # the name of a !! comment in the metadata
RECORD_NAMES = {
    "AGN": "Genre",
    "AMD": "Mode",
    "ARE": "Region",
    "COM": "Composer",
    "ENC": "Encoder",
    "LYR": "Lyricist",
    "MPN": "Performer",
    "OCL": "Collector",
    "OCY": "Country",
    "ODT": "Date",
    "ONB": "Note",
    "ONM": "Number",
    "OPR": "Collection",
    "OTA": "Other title",
    "PDT": "Published",
    "PPP": "Place of publication",
    "PPR": "Publisher",
    "SCT": "Catalogue number",
    "YEC": "Copyright",
    "YEM": "Licence",
    "YOR": "Source",
}


class _Voice(NamedTuple):
    name: str
    tokens: list[str]
    lyrics: list[list[str]]  # of each verse
    bottom: bool
    column: int


def tunes(text: str) -> list[str]:
    """The tunes of a file in which several were joined.

    Comments between two tunes go to the second from the one that is like the file's first line.
    """
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("**kern") < 2:
        return [text]
    opening = "\n" + re.split("[:\n]", text.lstrip(), maxsplit=1)[0]
    between = [match for match in _AFTER_MUSIC.finditer(text) if text.startswith("\n**", match.end())]
    cuts = [match.start(1) + max(match[1].rfind(opening), 0) for match in between]
    return [text[start:stop] for start, stop in pairwise([0, *cuts, len(text)])]


def read(text: str, voice: int = 0) -> Melody:
    """Read one tune. Voice 0 is the top of the rightmost spine that has words, or else that has notes."""
    if max(text.count("\n"), text.count("\r")) > _MAX_ROWS:
        raise NotationError(f"The tune has more than {_MAX_ROWS:,} rows; the limit is {MAX_NOTES:,} notes.")
    lines = list(filter(None, map(str.strip, text.replace("\r", "\n").split("\n"))))
    spines = read_spines([line for line in lines if line[0] != "!"])
    voices = _voices(spines)
    if not 0 <= voice < len(voices):
        raise NotationError(f"The file has no voice {voice + 1}.")
    comments = [line for line in lines if line[0] == "!"]
    title, metadata = _records(comments)
    _, tokens, _, _, column = voices[voice]
    melody = _music(voices[voice])
    melody = kern_comments.with_comments(melody, kern_comments.read_comments(lines), tokens, column)
    left_out = _left_out(spines, comments)
    expanded = kern_comments.with_expansion(melody, tokens) if "*>[" in text else melody
    if expanded is None:
        left_out.add("the order of the sections")
    metadata += tuple(Remarks(left_out=left_out).metadata())
    names = tuple(v.name for v in voices) if len(voices) > 1 else ()
    return replace(
        melody if expanded is None else expanded, title=title, metadata=metadata, voices=names, voice=voice
    ).checked()


def _voices(spines: list[Spine]) -> list[_Voice]:
    voices: list[_Voice] = []
    lyrics: list[list[str]] = []
    parts = 0
    for column, spine in reversed(list(enumerate(spines))):
        if spine.kind in _LYRICS:
            lyrics = [spine.upper, *lyrics[: MAX_VERSES - 1]]
        elif spine.kind == "**kern":
            parts += 1
            name = next((t[3:] for t in spine.upper[:20] if t.startswith('*I"')), "") or f"Part {parts}"
            chords = " " in "".join(spine.upper) and any(
                " " in t.strip() for t in spine.upper if t[:1] != "*"
            )
            if chords or spine.upper != spine.lower:
                voices.append(_Voice(f"{name}, top notes", spine.upper, lyrics, False, column))
                voices.append(_Voice(f"{name}, bottom notes", spine.lower, lyrics, True, column))
            else:
                voices.append(_Voice(name, spine.upper, lyrics, False, column))
            lyrics = []
    if not voices:
        raise NotationError("The file has no **kern spine.")
    if parts > 1:
        voices.sort(
            key=lambda voice: (not _holds(_PITCH, voice.tokens), not _holds(_WORD, _first_verse(voice)))
        )
    return voices


def _first_verse(voice: _Voice) -> list[str]:
    return voice.lyrics[0] if voice.lyrics else []


def _holds(pattern: re.Pattern[str], tokens: list[str]) -> bool:
    return any(map(pattern.match, tokens))


def _records(comments: list[str]) -> tuple[str, tuple[tuple[str, str], ...]]:
    title, metadata = "", []
    for match in filter(None, map(_RECORD.match, comments)):
        name = (match[1] or match[3] or "").strip() or COMMENT
        value = " ".join((match[2] or match[4] or match[5] or "").split())
        if name.startswith("OTL") and not title:
            title = value
        elif value:
            metadata.append((RECORD_NAMES.get(name.partition("@")[0].rstrip("0123456789"), name), value))
    return title, tuple(metadata)


def _left_out(spines: list[Spine], comments: list[str]) -> set[str]:
    kinds = [spine.kind for spine in spines]
    left_out = {f"the spine {kind[:20]}" for kind in kinds if kind not in ("**kern", *_LYRICS)}
    if any(sung and len(list(run)) > MAX_VERSES for sung, run in groupby(kinds, _LYRICS.__contains__)):
        left_out.add(VERSES)
    if any(_LOCAL_COMMENT.match(line) and not kern_comments.understood(line) for line in comments):
        left_out.add("comments on single notes")
    return left_out


def _syllable(token: str) -> str:
    return "" if token in _NULL else token.strip().removeprefix("\\")


def _music(voice: _Voice) -> Melody:
    events: list[Event] = []
    bars: list[Bar] = []
    line_starts = []
    meter, tempo, signature, designation, ending = None, None, "", "", ""
    key = kern_tokens.key("", "")
    new_bar, barred, opens_repeat, line_closed = True, True, False, False
    note, bottom = kern_tokens.note, voice.bottom
    further = chain(zip_longest(*voice.lyrics[1:], fillvalue="."), repeat(()))
    for token, lyric, others in zip(
        voice.tokens, chain(_first_verse(voice), repeat(".")), further, strict=False
    ):
        token = token.strip()
        if token in (".", ""):
            continue
        if token[0] == "=":
            style, opens = kern_tokens.barline(token)
            if bars and style != "single":
                bars[-1] = replace(bars[-1], barline=style)
            new_bar, barred, opens_repeat = True, True, opens_repeat or opens
        elif token[0] == "*":
            if token.startswith("*MM"):
                match = _TEMPO.match(token)
                tempo = tempo or (float(match[1]) if match else None)
            elif token.startswith("*M"):
                meter = kern_tokens.meter(token)
            elif token.startswith("*k["):
                signature = token
            elif token.startswith("*>"):
                match = _ENDING.fullmatch(token)
                ending = match[1] if match else ""
            elif ":" in token[2:4]:
                designation = token
            key = kern_tokens.key(signature, designation)
            new_bar = new_bar or (meter, key) != (bars[-1].meter, bars[-1].key)
        else:
            event, opens_line, closes_line = note(token, bottom)
            if new_bar:
                if not barred:
                    bars[-1] = replace(bars[-1], barline="none")
                bars.append(Bar(len(events), meter, key, "single", opens_repeat, ending))
                new_bar = barred = opens_repeat = False
            if opens_line or (line_closed and event.pitch and not event.grace):
                line_starts.append(len(events))
                line_closed = False
            line_closed = line_closed or closes_line
            if lyric not in _NULL and event.pitch:
                event = replace(event, lyric=_syllable(lyric))
            if others and event.pitch:
                event = replace(event, verses=trimmed(map(_syllable, others)))
            events.append(event)
            if len(events) > MAX_EVENTS:
                raise NotationError(TOO_LONG)
    starts = tuple(line_starts) if line_starts[:1] == [0] else (0, *line_starts)
    return Melody(tuple(events), tuple(bars), starts, lines_proposed=not line_starts, tempo=tempo or None)
