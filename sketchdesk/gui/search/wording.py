"""A candidate in words."""

from collections.abc import Sequence

from sketchdesk.core.cases.runs import Candidate
from sketchdesk.core.gallery.people import Person
from sketchdesk.gui.common.wording import known_details

_LEAST_MEASURED = 0.01
_AS_HIGH = "in a gallery of this size would score as high"


def score_in_words(candidate: Candidate, *, stands_out: bool) -> str:
    score, strangers = f"Score {candidate.score:z.2f}.", candidate.strangers
    if candidate.in_query:
        return f"{score} This person's photo is already in your query, so the score means nothing."
    if strangers is None:
        return score
    if strangers >= 1:
        count = f"About {strangers:,.0f} strangers" if strangers >= 1.5 else "About one stranger"
        return f"{score} {count} {_AS_HIGH}."
    if not stands_out:
        searches = 1 / max(strangers, _LEAST_MEASURED)
        often = f"about 1 of {searches:.0f}" if searches >= 3 else "many"
        return f"{score} A stranger scores this high in {often} searches: not enough to stand out."
    expected = f"{strangers:.2f}" if strangers >= _LEAST_MEASURED else f"under {_LEAST_MEASURED}"
    return f"{score} Fewer than one stranger {_AS_HIGH} ({expected} expected)."


def other_cases_in_words(candidate: Candidate, flagged_in: Sequence[str]) -> str:
    sentences = []
    if flagged_in:
        cases = "another case" if len(flagged_in) == 1 else "other cases"
        sentences.append(f"Flagged in {cases}: {', '.join(flagged_in)}. That is not evidence here.")
    if candidate.other_lists:
        sentences.append(
            f"This person also came near the top in {candidate.other_lists:,} searches with "
            "other images. If those images show other people, trust this rank less."
        )
    return " ".join(sentences)


def details_in_words(person: Person, photo: int | None) -> str:
    taken = next((one.photo_date for one in person.photos if one.key == photo), None)
    facts = (
        f"Id {person.id}",
        *known_details(person.details),
        taken and f"photo of {taken}",
        len(person.photos) > 1 and f"{len(person.photos)} photos",
    )
    return " · ".join(fact for fact in facts if isinstance(fact, str))
