"""Tell a date order or a unit from a whole column, or ask."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import lru_cache

from sketchdesk.intake.tables.headers import date_order_in, units_in
from sketchdesk.intake.tables.options import Question
from sketchdesk.intake.values.cells import CERTAIN
from sketchdesk.intake.values.dates import DATE_ORDERS, date_readings
from sketchdesk.intake.values.measures import (
    HEIGHT_UNITS,
    WEIGHT_UNITS,
    height_readings,
    weight_readings,
)

_FEWEST_TELLING_WEIGHTS = 20
_HEAVIEST_MEDIAN_KG = 90
_LIGHTEST_MEDIAN_LB = 140


class Convention:
    """Gathers what the cells of some columns allow."""

    def __init__(
        self,
        option: str,
        question: str,
        choices: tuple[str, ...],
        readings: Callable[[str], Mapping[str, object]],
        fields: tuple[str, ...],
    ) -> None:
        self.option, self.fields = option, fields
        self._question, self._choices = question, choices
        self._readings = lru_cache(maxsize=50_000)(readings)
        self._allowed = set(choices)
        self._doubts: dict[frozenset[str], tuple[int, str]] = {}
        """The first cell that tells each pair of choices apart."""

    def declared(self, headers: Sequence[str]) -> str | None:
        """What headers such as "Height (cm)" or "DOB (dd/mm/yyyy)" say."""
        named = {date_order_in(header) or "-".join(units_in(header)) for header in headers}
        named &= set(self._choices) - {"ft"}  # "Height (ft)" may stand over 5.11 or 511 as well.
        return named.pop() if len(named) == 1 else None

    def see(self, numbers: Sequence[int], texts: Sequence[str]) -> None:
        for text in dict.fromkeys(texts):
            readings = self._readings(text)
            if not readings or CERTAIN in readings:
                continue
            self._allowed.intersection_update(readings)
            for one in readings:
                for other in readings:
                    pair = frozenset((one, other))
                    if readings[one] != readings[other] and pair not in self._doubts:
                        self._doubts[pair] = numbers[texts.index(text)], text

    def verdict(self) -> str | Question | None:
        """None if every cell can be read by itself."""
        # Where cells contradict each other, nothing is ruled out.
        possible = self._allowed or set(self._choices)
        doubts = {pair: cell for pair, cell in self._doubts.items() if pair <= possible}
        if doubts:
            choices = tuple(one for one in self._choices if any(one in pair for pair in doubts))
            return Question(self.option, self._question, choices, *min(doubts.values()))
        if len(possible) == 1 or (self._allowed and self._doubts):
            return min(possible, key=self._choices.index)
        return None


class _WeightUnit(Convention):
    """One number fits both units, but the middle of a long column does not."""

    def __init__(self) -> None:
        question = "Are the weights in kilograms or in pounds?"
        super().__init__("weight_unit", question, WEIGHT_UNITS, weight_readings, ("weight",))
        self._numbers: Counter[int] = Counter()

    def see(self, numbers: Sequence[int], texts: Sequence[str]) -> None:
        super().see(numbers, texts)
        for text, count in Counter(texts).items():
            if isinstance(number := self._readings(text).get("kg"), int):
                self._numbers[number] += count

    def verdict(self) -> str | Question | None:
        total = self._numbers.total()
        light = sum(n for number, n in self._numbers.items() if number <= _HEAVIEST_MEDIAN_KG)
        heavy = sum(n for number, n in self._numbers.items() if number >= _LIGHTEST_MEDIAN_LB)
        if total >= _FEWEST_TELLING_WEIGHTS and 2 * max(light, heavy) > total:
            return "kg" if light > heavy else "lb"
        return super().verdict()


def conventions() -> list[Convention]:
    year = date.today().year
    return [
        Convention(
            "date_order", "In which order are the day, the month and the year?", DATE_ORDERS,
            lambda text: date_readings(text, year), ("birth_date", "photo_date"),
        ),
        Convention(
            "height_unit", "In which unit are the heights?", HEIGHT_UNITS, height_readings,
            ("height",),
        ),
        _WeightUnit(),
    ]  # fmt: skip
