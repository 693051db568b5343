"""What a search box finds: the rows that have every word, each in any of their columns."""

from collections.abc import Callable

from django.db.models import Q

from groundwork.text import query_words

Place = str | Callable[[str], Q]  # a lookup such as `title__icontains`, or what gives a word's condition


def every_word(query: str, *places: Place) -> Q:
    def anywhere(word: str) -> Q:
        conditions = (Q((place, word)) if isinstance(place, str) else place(word) for place in places)
        return Q(*conditions, _connector=Q.OR) if places else Q(pk=None)

    return Q(*map(anywhere, query_words(query)))
