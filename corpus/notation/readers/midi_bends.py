"""A MIDI channel's pitch bends. One of about 50 cents that is held through a note makes it a quarter tone."""

_PARAMETER_HIGH, _PARAMETER_LOW, _DATA = RANGE_CONTROLS = 101, 100, 6
_CENTRE = 8192
_TOLERANCE = 0.25  # of a quarter tone
_LATE = 0.02  # quarter notes by which a bend may follow its note


class Wheel:
    def __init__(self) -> None:
        self.has_other_bends = False
        self._range = 2  # semitones
        self._parameter = {_PARAMETER_HIGH: 127, _PARAMETER_LOW: 127}
        self._now = self._before = (0, 0.0)  # the quarter tone, and since when

    def control(self, number: int, value: int) -> None:
        if number != _DATA:
            self._parameter[number] = value
        elif not any(self._parameter.values()):  # registered parameter 0 is the range
            self._range = value

    def turn(self, time: float, value: int) -> None:
        exact = 2 * self._range * (value - _CENTRE) / _CENTRE
        quarter_tone = round(exact)
        if abs(quarter_tone) > 1 or abs(exact - quarter_tone) > _TOLERANCE:
            self.has_other_bends, quarter_tone = True, 0
        if quarter_tone != self._now[0]:
            self._before = self._now if self._now[1] < time else self._before
            self._now = quarter_tone, time

    def quarter_tone(self, start: float, end: float) -> int:
        """Of a note that ends now. The bend for the next note may have come already."""
        quarter_tone, since = self._now if self._now[1] < end - _LATE else self._before
        return quarter_tone if since <= start + _LATE else 0
