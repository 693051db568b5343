"""Every table that the site gives as LaTeX, set by pdfLaTeX on A4 with only the packages that it names."""

import html
import re
import subprocess
from contextlib import closing
from urllib.parse import urljoin

import pypdfium2
import pytest

from annotations.results.blocks import PAGES
from annotations.statistics.tables import TABLES
from groundwork.tables.latex import latex_pieces
from groundwork.tables.table import Table
from testbed.access import TABLE
from testbed.access.visiting import address_of
from testbed.programs import program
from tests.access_study import Study
from tests.programs.awkward import NORMS, awkward_ratings

SIGNS = "[x] \\input{y} ~50% -- $ & <a>|^ * Één Szła “x” − × → ′ ² ρ ≥ F♯ \x01\t\u200b e\u0301 😀 Ж"
SCALES = {"0..2": range(3), "0..10": range(11), "-1.0..1.0": (-0.75, 0.1, 0.5)}


def latex(table):
    return b"".join(latex_pieces(table)).decode()


def of_every_page():
    study = Study()
    study.derive()
    client, things, links = study.clients["all roles"], study.things("all roles"), set()
    for name in (name for name, access in TABLE.items() if "all roles" in access.read):
        if not (address := address_of(name, things)).startswith("/api/"):
            page = client.get(address).getvalue().decode(errors="replace")
            links |= {
                urljoin(address, html.unescape(link)) for link in re.findall(r'href="([^"]+\.tex)"', page)
            }
    assert len(links) > 40
    return [client.get(link).getvalue().decode() for link in sorted(links)]


def of_every_scale():
    """What the results pages and a publication hold."""
    for scale, values in SCALES.items():
        ratings = awkward_ratings(scale, values)
        for page in PAGES.values():
            yield from (latex(block.table) for block in page(ratings, lambda *page, **filters: ""))
        yield latex(TABLES["intraclass"](ratings))


def of_every_shape():
    yield latex(Table([SIGNS, "n"], [[SIGNS, -1.5], ["*", None]], SIGNS, [SIGNS]))
    yield latex(Table(["nothing"], []))
    yield latex(Table(["melody", "bars"], ([f"Tune-{n}", n] for n in range(1050)), "Long", ["The end."]))
    yield latex(Table(["melody", *(f"M{n}x" for n in range(30))], [[name, *[0.5] * 30] for name in NORMS]))
    yield latex(Table(["hash", "lyrics"], [["0123456789abcdef" * 4, "Wm la " * 700 + "Amen"]]))


def typeset(sources, folder):
    """The text of each page."""
    needs = [re.match(r"% Needs \\usepackage\{(.+)\}", source)[1] for source in sources]
    for need, source in zip(needs, sources, strict=True):
        assert "longtable" in need or "{longtable}" not in source
        assert "array" in need or "arraybackslash" not in source
    packages = ",".join(sorted(set(",".join(needs).split(","))))
    start = rf"\documentclass[a4paper]{{article}}\usepackage{{{packages}}}\begin{{document}}"
    (folder / "all.tex").write_text("\\clearpage\n".join([start, *sources, r"\end{document}"]), "utf-8")
    command = [program("pdflatex", "texlive-latex-recommended"), "-interaction=batchmode", "-no-shell-escape"]
    done = subprocess.run([*command, "all.tex"], cwd=folder, capture_output=True, timeout=300)
    log = (folder / "all.log").read_text(errors="replace")
    assert re.findall(r"(?m)^(?:!|Overfull|Missing character|.*Float too large).*\n.*", log) == []
    assert done.returncode == 0
    with closing(pypdfium2.PdfDocument(folder / "all.pdf")) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


@pytest.mark.slow
def test_every_table_compiles_and_fits_an_a4_page(db, tmp_path):
    program("pdflatex", "texlive-latex-recommended")
    pages = typeset([*of_every_scale(), *of_every_shape(), *of_every_page()], tmp_path)
    table_1 = next(page for page in pages if re.search("Agreement per norm (?!and)", page))
    for printed in "Items A PA1 PA2 D", "R&B 50%", "Kalinka, Nero", "lichtmatroos":
        assert printed in table_1
    long = [page for page in pages if "Tune-" in page]
    assert len(long) > 20
    assert all("Melody Bars" in page for page in long)
    assert re.findall(r"Tune-(\d+) \1", " ".join(long)) == list(map(str, range(1050)))
    text = " ".join(pages)
    assert re.findall(r"M(\d+)x", text) == list(map(str, range(30)))
    assert (text.count("Wm"), text.count("Amen")) == (700, 1)


def test_text_is_escaped_and_numbers_are_rounded():
    rows = [[r"[x] \input{y} ~50% -- $", -0.00001], ["F♯ νερό\x01", -1.0], ["z", None]]
    text = latex(Table(["a_b", "Spearman's ρ"], rows, "A & B", decimals=1))
    assert text.startswith("% Needs \\usepackage{booktabs}\n")
    assert r"{[}x{]} \textbackslash{}input\{y\} \textasciitilde{}50\% -{}- \$ & 0.0 \\" in text
    assert r"F$\sharp$ \OrInLatin{ν}{νερό}{nero}  & $-$1.0 \\" in text
    assert all(part in text for part in (r"\caption{A \& B}", "lr", r"A b & Spearman's $\rho$", "z & –"))


def test_the_parts_of_a_wide_table_repeat_what_tells_its_rows_apart():
    columns = ["norm", "melody", *(f"m{n}" for n in range(12))]
    text = latex(Table(columns, [["Star", melody, *[0.5] * 12] for melody in "ab"]))
    assert text.count("Star & b & 0.500") == 2
    assert "2 & Star & a & 0.500" in latex(Table(columns, [["Star", "a", *[0.5] * 12]] * 2))
