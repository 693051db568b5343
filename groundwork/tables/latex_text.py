"""Text as LaTeX source, and how wide it prints. Widths are Computer Modern's in em, rounded up."""

import re
from functools import cache
from unicodedata import east_asian_width, normalize

from anyascii import anyascii

# pdfLaTeX knows Latin letters and punctuation, and stops at these.
_MATH = {"−": "-", "′": "'", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "√": r"\surd"}
_MATH |= {"♯": r"\sharp", "♭": r"\flat", "♮": r"\natural"}
_GREEK = {"α": "alpha", "κ": "kappa", "ρ": "rho", "τ": "tau", "Σ": "Sigma"}
_SYMBOL = re.compile(rf"\b[{''.join(_GREEK)}]\b")  # not the letters of a Greek word
_UNPRINTED = str.maketrans(
    dict.fromkeys(map(chr, [*range(0x20), *range(0x7F, 0xA0)]), " ")
    | dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\ufeff", "")
)
MAY_BREAK = "\u200b"
_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # a row that starts so would be read as an option of \\
        **{sign: f"${command}$" for sign, command in _MATH.items()},
        MAY_BREAK: r"\allowbreak{}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",  # in German and Dutch documents it is otherwise a command
    }
)
_LATIN = " -ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žǍ-ǔȘ-țḍḥḷṃṅṇṛṣṭ–—‘’‚“”„†‡•…‰‹›€←→№™"
_OTHER_SCRIPT = re.compile(f"([^{_LATIN}{''.join(_MATH)}{MAY_BREAK}]+)")
_ONLY_IN_T1 = re.compile("[«»ÐÞðþĄąĐđĘęĮįŊŋŲų‚„‹›]|textquotedbl")
_DEFINITIONS = {
    re.compile("OrInLatin"): r"""% Letters that the font lacks are printed in Latin letters.
% To print them as they are, use LuaLaTeX or XeLaTeX with a font that has them.
\protected\gdef\OrInLatin#1{\ifnum0\ifdefined\Umathcode\iffontchar\font`#1 1\fi\else
  \ifcsname u8:\detokenize{#1}\endcsname\ifcsname\encodingdefault\string\cyra\endcsname1\fi\fi\fi=1
  \csname @firstoftwo\expandafter\endcsname\else\csname @secondoftwo\expandafter\endcsname\fi}""",
    _ONLY_IN_T1: r"""% LaTeX's default font encoding lacks some of these letters.
\ifcsname\encodingdefault\string\k\endcsname\else\def\encodingdefault{T1}\normalfont\fi""",
}
_WIDTHS = {",.:;'!|il’‘[]": 0.28, " -fj": 0.34, "()Irst": 0.4, "cez": 0.45, "0123456789ago–/": 0.5}
_WIDTHS |= {"Jkqvxy": 0.53, "Sbdhnpu": 0.56, "EFLPZ": 0.69, "ABCDGHKNOQRTUVXYw_−+=&": 0.79, "m%#": 0.84}


def printable(text: str) -> str:
    return normalize("NFC", text).translate(_UNPRINTED)


def escape(text: str) -> str:
    """For text that is `printable`."""
    pieces = _OTHER_SCRIPT.split(text)
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            pieces[index] = _escape_latin(piece)
        elif _SYMBOL.fullmatch(piece):
            pieces[index] = f"$\\{_GREEK[piece]}$"
        else:
            pieces[index] = rf"\OrInLatin{{{piece[0]}}}{{{piece}}}{{{_escape_latin(_in_latin(piece))}}}"
    return "".join(pieces)


def escape_in_latin(text: str) -> str:
    """For the list of tables, which LaTeX reads before any table has made its definitions."""
    return _escape_latin(anyascii(text))


def definitions_for(source: str) -> list[str]:
    """What must come before this escaped text, inside a group."""
    return [lines for letters, lines in _DEFINITIONS.items() if letters.search(source)]


def width(text: str) -> float:
    return sum(map(_letter_width, text))


def _escape_latin(text: str) -> str:
    return re.sub(r"-(?=-)|[!?](?=`)|,(?=,)", r"\g<0>{}", text.translate(_ESCAPES))  # TeX would join these


def _in_latin(letters: str) -> str:
    return printable(anyascii(letters)) or "?"


@cache
def _letter_width(letter: str) -> float:
    if _OTHER_SCRIPT.match(letter):
        own = 1 if east_asian_width(letter) in "WF" else 0.8 if letter.isupper() else 0.62
        return max(own, width(_in_latin(letter)))
    plain = normalize("NFD", letter)[0]
    return next((size for letters, size in _WIDTHS.items() if plain in letters), 1.05)
