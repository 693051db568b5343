"""A small collection with fields."""

from corpus.fields.storing import Value, write_values
from corpus.models import Field, MelodyCollection, MelodyRecord
from tests.factories import kern, make_melody, make_norm

TYPES = {"Place": "text", "Date": "date", "Age": "number"}
CATALOGUE = {
    "Star-0": ("Odessa", "1930", "9"),
    "Star-1": ("ODÉSSA", "12.3.1935", "10"),
    "Star-2": ("Kyiv", "ca. 1850", "70.5"),
    "m2": ("Near Odessa <b>", "spring", ""),
    "m10": ("", "1920s", "9"),
    "m11": ("", "", ""),
}


def make_catalogued():
    norm = make_norm("Star", ("AB", "aB", "Ab"))
    for melody, form, title in ("m2", "CD", "Zon"), ("m10", "CDb", "Maan"), ("m11", "ABC", ""):
        make_melody(melody, kern(form, title))
    collection = MelodyCollection.objects.create(name="Dances")
    MelodyRecord.objects.filter(pk__in=["Star-2", "m2"]).update(collection=collection)
    for place, (name, type_) in enumerate(TYPES.items()):
        field = Field.objects.create(name=name, type=type_)
        write_values(
            ((melody, field.pk), Value(texts[place], "catalogue", ""))
            for melody, texts in CATALOGUE.items()
            if texts[place]
        )
    return norm
