"""What a publication's files and columns mean."""

from collections.abc import Mapping, Sequence
from textwrap import fill

from annotations.publication.melodies import MelodyFile
from annotations.scale import Scale
from annotations.statistics.distributions import share_columns
from groundwork.tables.table import Table

_HASH = "Content hash of the {}'s notes, lyrics, bars and lines. See versions.csv."
_NOTE = "The {} note of the motif in the {}. Sounding notes count from 0; tied notes are one."
_LEFT_OUT = "Items left out that would count if {}."
_TRIPLES = "Percentage of items whose three values are {}. With more raters, each triple has an equal share."
_PAIRS = "Percentage of the pairs of an item's values that are {}."

COMMON = {
    "round": "Name of the round, a stage of the study.",
    "norm": "Name of the melody norm, a group of related melodies.",
    "melody": "Id of the melody, which is the name of its file.",
    "reference": "Id of the reference melody.",
    "variant": "Id of the melody that was compared with the reference.",
    "dimension": "rhythm, contour, motifs, mode, text or form.",
    "reference_line": "Line of the reference, from 1. Empty for a whole melody or an unpaired line.",
    "variant_line": "Line of the variant, from 1. Empty for a whole melody.",
    "rater": "The rater, under the same name in every file.",
    "version": _HASH.format("melody"),
    "purpose": "rated, practice or catch. Only rated pairs enter the results; catch trials check the raters.",
    "trial": "Which showing of the pair to this rater, from 1. Later ones only measure consistency.",
}
RESULTS = {
    "round": "Name of the round, or “All rounds”.",
    "norm": "Name of the norm. “All norms” pools them, and “Average” is the plain mean of their rows.",
    "dimension": "contour is of the whole melody and contour_line of a line, and so on. “all” pools them.",
    "items": "Items that count. An item is a comparison, a dimension and, per line, a pair of lines.",
    "A": _TRIPLES.format("all equal"),
    "PA1": _TRIPLES.format("two equal and the third 1 away"),
    "PA2": _TRIPLES.format("two equal and the third 2 away"),
    "D": _TRIPLES.format("all different"),
    "equal": _PAIRS.format("equal"),
    "one_apart": _PAIRS.format("1 apart"),
    "two_apart": _PAIRS.format("2 apart"),
    "further_apart": _PAIRS.format("more than 1 apart"),
    "mean_difference": "How far two values of an item lie apart, averaged over items.",
    "interval_alpha": "Krippendorff's alpha, with the scale's steps taken as equal.",
    "SD": "Standard deviation of the ratings.",
    "pair_items": "Items with two or more values, on which equal, one_apart and two_apart rest.",
    "same_pairing": "Percentage of the variant lines that all raters paired with the same reference line.",
    "lines": "Variant lines that two or more raters rated, on which same_pairing rests.",
    "left_out": "Items with too few submitted numbers to count.",
    "not_applicable": _LEFT_OUT.format("“not applicable” were a value"),
    "paired_otherwise": _LEFT_OUT.format("all raters had paired the line alike"),
    "unsubmitted": _LEFT_OUT.format("all work had been submitted"),
    "too_few_raters": _LEFT_OUT.format("more people had rated them"),
    "ratings": "Submitted ratings that are numbers.",
    "NA_ratings": "Submitted ratings of “not applicable”.",
    "unsubmitted_ratings": "Ratings in comparisons that were not submitted.",
    "coefficient": (
        "krippendorff_alpha (ordinal), fleiss_kappa, gwet_ac2 or weighted_kappa (quadratic), interval_alpha, "
        "or an intraclass correlation of Shrout and Fleiss, such as icc_1_k for ICC(1,k)."
    ),
    "value": "Value of the coefficient. Empty where it is undefined.",
    "low": "Lower end of the 95% interval, a jackknife over comparisons or, for an ICC, from F.",
    "high": "Upper end of the 95% interval.",
    "comparisons": "Comparisons on which the coefficient rests.",
    "rater_1": "For weighted kappa, the first of the two raters.",
    "rater_2": "For weighted kappa, the second of the two raters.",
    "note": "Why the value or its interval is missing or needs care.",
    "mean": "Mean of the ratings. A rater's is over the items that others rated too.",
    "difference": "The rater's value less the mean of the others' for the same item, averaged over items.",
    "lower": "Percentage of items on which that difference is below 0.",
    "higher": "Percentage of items on which that difference is above 0.",
}
_VALUE = "0 is not similar, 1 somewhat similar, 2 obviously similar and NA not applicable."
# What a row of each file is, and its columns that are its own or mean something else there.
FILES: dict[str, tuple[str, Mapping[str, str]]] = {
    "rounds.csv": (
        "Each round and its rating scheme.",
        {
            "per_line": "Dimensions rated for each pair of lines.",
            "whole": "Dimensions rated for the whole melody.",
        },
    ),
    "design.csv": (
        "Each setting of a round that is not set up as in Volk et al. (2008).",
        {
            "setting": "scale, label, criteria, mode, presentation, or pairs for how those were chosen.",
            "name": "The labelled value, the dimension, the mode, the part of the presentation, or a number.",
            "text": "What is set. For a mode, its group; for tempo, quarter notes a minute.",
        },
    ),
    "left-out.csv": (
        "Each rater who is left out of a round's results. Their ratings are in ratings.csv.",
        {"reason": "Why, as the researcher typed it, if the archive includes comments."},
    ),
    "questionnaire.csv": (
        "Each answer to the questions that participants were asked on joining.",
        {"question": "The question, as it was asked.", "answer": "What was chosen or typed."},
    ),
    "labels.csv": (
        "Each melody's norm, in the latest round that has it.",
        {"reference": "yes for the norm's reference melody."},
    ),
    "versions.csv": (
        "Each melody file.",
        {
            "file": "Its path in this archive.",
            "version": "Content hash of its notes, lyrics, bars and lines.",
            "title": "Title of the melody.",
            "notes": "Number of sounding notes.",
            "lines": "Number of lines.",
            "collection": "The collection that the melody belongs to, if any. See collections.csv.",
        },
    ),
    "collections.csv": (
        "The collections that the melodies come from.",
        {
            "collection": "Name of the collection.",
            "source": "Where its melodies come from.",
            "credit": "Who is to be credited for them.",
            "rights": "On which terms they may be used and passed on.",
        },
    ),
    "ratings.csv": (
        "Each rating. An item that was not rated has no row.",
        {
            "value": _VALUE,
            "submitted": "yes if the rater submitted the comparison. Only then does it count in the tables.",
            "reference_version": _HASH.format("reference"),
            "variant_version": _HASH.format("variant"),
            "by_rule": "yes if the value follows from the two modes that the rater named, and was filled in.",
            "scale": "The round's scale: 1..7 is whole numbers, and 0.0..2.0 is continuous.",
            "expected_low": "The lowest value that passes a catch trial.",
            "expected_high": "The highest value that passes a catch trial.",
            "position": "Place of the trial in this rater's own order, from 0.",
            "swapped": "yes if the variant was presented before the reference.",
            "seconds": "Time spent on the trial. Empty where it was not recorded.",
            "reference_plays": "How often the reference was played in the trial.",
            "variant_plays": "How often the variant was played in the trial.",
            "left_out": "yes if the rater is left out of the round's results. left-out.csv says why.",
        },
    ),
    "forms-and-modes.csv": (
        "Each melody that a rater described.",
        {
            "form": "A letter for each line; ' marks a varied repeat.",
            "mode": "The mode that the rater named.",
        },
    ),
    "comments.csv": ("Each comparison that a rater commented on.", {"comment": "The comment, as typed."}),
    "consensus.csv": (
        "Each item that the group settled after the round. It changes no table.",
        {
            "dimension": f"{COMMON['dimension']} “pairing” says which reference line was agreed on.",
            "consensus": f"{_VALUE} Empty for a pairing.",
            "note": "The group's note, as typed.",
        },
    ),
    "motif-links.csv": (
        "Each pair of passages that a rater linked as one motif.",
        {
            "motif": "The rater's name for the motif.",
            **{
                f"{s}_{end}": _NOTE.format(end, s)
                for s in ("reference", "variant")
                for end in ("first", "last")
            },
        },
    ),
    "motifs.csv": (
        "Each occurrence of those motifs, in the layout of the Meertens Institute's MTC-ANN.",
        {
            "tunefamily": COMMON["norm"],
            "songid": COMMON["melody"],
            "motifid": "Id of the occurrence: the melody's id and a hash of the rest of this row.",
            "begintime": "When the first note begins, in quarter notes from the melody's start, as in 3/2.",
            "endtime": "When the last note ends, in quarter notes.",
            "duration": "endtime less begintime.",
            "startindex": _NOTE.format("first", "melody"),
            "endindex": _NOTE.format("last", "melody"),
            "numberofnotes": "Number of sounding notes in the motif.",
            "motifclass": "The rater's name for the motif.",
            "description": "Name of the round in which it was marked.",
            "annotator": COMMON["rater"],
            "changes": "Empty. MTC-ANN notes its corrections here.",
        },
    ),
    "tables/melodies.csv": (
        "",
        {"dimensions": "How many dimensions have ratings. The table's notes say which count."},
    ),
    "tables/rater-checks.csv": (
        "",
        {
            "trials": "Pairs that the rater submitted, without practice pairs.",
            "catch_trials": "Catch trials among them.",
            "catch_passed": "Catch trials that were given the expected values.",
            "repeats": "Items that the rater rated again.",
            "repeat_difference": "Mean distance of those ratings from the first.",
            "repeat_correlation": "Pearson's r of those ratings with the first.",
            "median_seconds": "Median time for a trial, where it was recorded.",
            "shared_items": "Items that this rater and another who counts both rated.",
            "correlation": "Pearson's r with the mean of those others, on the shared items.",
            "left_out": "yes if the rater is left out of all the round's other tables.",
        },
    ),
    "dictionary.csv": (
        "Each column of each CSV file.",
        {"file": "Path of the file.", "column": "Name of the column.", "meaning": "What it holds."},
    ),
}


_ANY_VALUE = "A value of the round's scale, where higher is more similar, or NA for not applicable."
_ANY_DIMENSION = "What was rated: overall similarity, one of the report's six, or one named in rounds.csv."
# In place of the meanings above, in an archive with a round of another design.
_OF_ANY_DESIGN = {
    "rounds.csv": {
        "whole": "Dimensions rated for the whole melody. A name with a space is in quotation marks."
    },
    "ratings.csv": {
        "value": _ANY_VALUE,
        "dimension": _ANY_DIMENSION,
        "norm": f"{COMMON['norm']} Empty for a pair outside any norm.",
    },
    "consensus.csv": {
        "consensus": f"{_ANY_VALUE} Empty for a pairing.",
        "dimension": f"{_ANY_DIMENSION} “pairing” says which reference line was agreed on.",
    },
}


def dictionary_table(
    tables: Mapping[str, Table], scales: Mapping[str, Scale], *, as_in_report: bool
) -> Table:
    """`scales` has the scale of each result table, by its path."""
    own = ("file", "column", "meaning")
    rows = []
    for path, columns in (
        {path: table.columns for path, table in tables.items()} | {"dictionary.csv": own}
    ).items():
        kind = f"tables/{path.rpartition('/')[2]}" if path in scales else path
        meanings = {
            **COMMON,
            **(RESULTS | _shares(kind, scales[path], as_in_report) if path in scales else {}),
            **FILES.get(kind, ("", {}))[1],
            **({} if as_in_report else _OF_ANY_DESIGN.get(kind, {})),
        }
        rows += [(path, column, meanings.get(column)) for column in columns]
    return Table(own, rows)


def _shares(kind: str, scale: Scale, as_in_report: bool) -> dict[str, str]:
    if kind != "tables/melodies.csv":
        meaning = "Percentage of the ratings that are {}."
    elif as_in_report:
        meaning = "Mean percentage of {} in rhythm, contour per line, global contour and motifs."
    else:
        meaning = "Percentage of the ratings that are {}, with each dimension weighing the same."
    return {column: meaning.format(column) for column in share_columns(scale)}


def readme(
    tables: Mapping[str, Table],
    melodies: Sequence[MelodyFile],
    remarks: Sequence[str],
    designs: Sequence[str],
    *,
    real_names: bool,
    as_in_report: bool,
) -> str:
    """`designs` are paragraphs that are already laid out."""
    method = (
        "The method follows Volk et al. (2008), Utrecht University report UU-CS-2008-013."
        if as_in_report
        else "The design of each round is stated below. Results on different scales are kept apart."
    )
    folders = sorted({file.path.partition("/")[0] for file in melodies}, key=lambda name: (len(name), name))
    paragraphs = [
        f"Similarity ratings of melodies, exported from Tunekin. {method} "
        "The melodies keep the rights and credit of their sources.",
        "Raters have their user names."
        if real_names
        else "Raters have pseudonyms, which hold for this archive only.",
        "CSV files are UTF-8. An empty cell is missing or undefined, never 0. Text that a spreadsheet would "
        "run as a formula has an apostrophe before it. dictionary.csv explains every column.",
        "The melodies are as they were rated; a melody that was rated in a second version has that in "
        "melodies-2/. Each table in tables/ is also there as LaTeX, and charts/ has the charts as SVG.",
        *remarks,
    ]
    listing = [
        "\n".join(
            [path, *(fill(text, 100, initial_indent="    ", subsequent_indent="    ") for text in texts)]
        )
        for path, table in tables.items()
        for texts in [[FILES.get(path, ("",))[0] or f"{table.title}.", *filter(None, table.notes)]]
    ]
    steps = [
        "To load all this into a Tunekin site, upload the zip under Results, Export and import, or run:",
        "    tunekin import-ratings ARCHIVE.zip",
        "To load the melodies alone, run:",
        *(
            f"    tunekin import {folder}{' --replace' if n else ' --labels labels.csv'}"
            for n, folder in enumerate(folders)
        ),
    ]
    return (
        "\n\n".join(
            [
                *(fill(text, 100, break_long_words=False, break_on_hyphens=False) for text in paragraphs),
                *designs,
                "\n".join(steps),
                *listing,
            ]
        )
        + "\n"
    )
