"""Files with the same bytes, which an evaluation counts once."""

from collections.abc import Collection, Sequence


def copies_among(files: Sequence[tuple[str, str]], needed: Collection[str]) -> dict[int, int]:
    """Each copy's position, with that of the file kept in its place.

    A file is its hash (empty if it cannot be used) and its person. Each of the `needed` ids,
    given without letter case, keeps a file of its own.
    """
    copies: dict[int, int] = {}
    kept: dict[str, dict[str, int]] = {}
    for row in sorted(range(len(files)), key=lambda row: files[row][1].casefold() not in needed):
        digest, person = files[row]
        holders = kept.setdefault(digest, {})
        if digest and holders and (person in holders or person.casefold() not in needed):
            copies[row] = holders.get(person, min(holders.values()))
        else:
            holders[person] = row
    return dict(sorted(copies.items()))


def copy_note(copy: str, kept: str) -> str:
    return f"{copy} is left out: it is a copy of {kept}."
