"""Which of a file's metadata are fields, and under what names. This runs in the processes that read files."""

import re
from functools import lru_cache

from corpus.fields.names import BUILT_IN, MAX_NAME_LENGTH, field_key
from corpus.fields.values import tidy_value
from corpus.notation.melody import MAX_TEXT_LENGTH, Melody
from corpus.notation.verses import WORDS
from groundwork.text import tidy_name

# Running text, what a reader or Tunekin itself wrote, and what concerns only the file.
_NO_FIELDS = {
    *("Comment", "Remark", "Words", "Continuation", "Text on the page", "NLB identifier"),
    *("Collection source", "Collection credit", "Collection rights"),
    *("VTS", "RDF", "EFL", "EEV", "RLN", "Filter", "Verovio", "SEGMENT"),
}
# Humdrum's reference records, beyond those that the reader of kern names.
_READABLE = {
    "AFR": "Form",
    "AIN": "Instruments",
    "AMT": "Kind of meter",
    "ARL": "Coordinates",
    "AST": "Style",
    "CDT": "Composer’s dates",
    "CNT": "Nationality",
    "COA": "Attributed to",
    "EED": "Electronic editor",
    "EMD": "Changes to the file",
    "END": "Date of encoding",
    "LAR": "Arranger",
    "MDT": "Date of performance",
    "MGN": "Ensemble",
    "MLC": "Place of performance",
    "MPD": "Date of first performance",
    "MRD": "Date of performance",
    "OMD": "Movement",
    "OMV": "Movement number",
    "OPC": "Place",
    "OPS": "Opus",
    "OTP": "Popular title",
    "OVM": "Volume",
    "PED": "Editor",
    "PPG": "Page",
    "PTL": "Title of publication",
    "RDT": "Date of recording",
    "RLC": "Place of recording",
    "RNB": "Note on the encoding",
    "RTL": "Album",
    "RWG": "Warning",
    "SCA": "Catalogue",
    "SMS": "Manuscript",
    "TRN": "Translator",
    "TXL": "Language of the encoded text",
    "TXO": "Language",
    "YEP": "Electronic publisher",
    "YER": "Date of release",
    "YOO": "Owner of the source",
    "YOY": "Year of copyright",
    "OTL": "Other title",
    "Alternative title": "Other title",
    "Collection": "Part of",
    "Notes": "Note",
}


def header_values(melody: Melody) -> dict[str, str]:
    """The value of each field, by name. Several under one name are joined, as far as they fit."""
    values: dict[str, str] = {}
    for written, text in melody.metadata:
        if (name := _field_name(written)) and (value := tidy_value(text)):
            joined = f"{values[name]}; {value}" if name in values else value
            if len(joined) <= MAX_TEXT_LENGTH:
                values[name] = joined
    return values


def other_metadata(melody: Melody) -> list[tuple[str, str]]:
    return [(name, text) for name, text in melody.metadata if name != WORDS and not _field_name(name)]


@lru_cache(1000)
def _field_name(written: str) -> str:
    """Empty for what is no field."""
    name = tidy_name(written)
    if code := re.fullmatch(r"([A-Z]{3})(?:\d*(?:@.*)?|\*\*.*)", name):
        name = code[1]
    elif re.fullmatch("[a-z]+([A-Z][a-z]+)+", name):
        name = re.sub("(?=[A-Z])", " ", name).lower()
    name = name[:1].upper() + name[1:]
    if name in _NO_FIELDS or not field_key(name):
        return ""
    name = _READABLE.get(name, name)
    return f"{name} (file)" if field_key(name) in BUILT_IN else name[:MAX_NAME_LENGTH]
