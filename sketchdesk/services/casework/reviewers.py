"""The workspace's list of reviewers."""

from collections.abc import Iterable

from sketchdesk.core.cases.reviewers import folded, may_be_one
from sketchdesk.core.errors import InputError
from sketchdesk.store.folder import Store


class Reviewers:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[str]:
        return list(self._store.reviews.reviewers())

    def similar(self, name: str) -> list[str]:
        """Those on the list who may be this person."""
        listed = self.all()
        exact = [one for one in listed if folded(one) == folded(name)]
        return exact or [one for one in listed if may_be_one(one, name)]

    def meant(self, name: str) -> str:
        """For reading: the name as the list has it, if it can be only one reviewer."""
        similar = self.similar(name)
        return similar[0] if len(similar) == 1 else " ".join(name.split())

    def add(self, name: str, *, another: bool = False) -> str:
        """The name as the list has it. One like a listed name needs `another`."""
        with self._store.db.write():
            name, similar = " ".join(name.split()), self.similar(name)
            if similar and folded(similar[0]) == folded(name):
                name = similar[0]
                if not another:
                    return name
            elif similar and not another:
                raise InputError(
                    f"the list of reviewers has {' and '.join(similar)}: use that name, "
                    f"or add {name} to the list as another person"
                )
            self._store.reviews.add_reviewer(name, confirmed=another)
            if another:
                self._store.audit.add("add reviewer", f"{name}, who is no other listed reviewer")
        return name

    def count(self, names: Iterable[str]) -> int:
        """How many people these are. Release 0.1 let one person work under two spellings."""
        confirmed = self._store.reviews.reviewers()
        people: list[str] = []
        for name in dict.fromkeys(map(self.meant, names)):
            alike = (one for one in people if may_be_one(one, name) and not confirmed.get(one))
            if confirmed.get(name) or not any(alike):
                people.append(name)
        return len(people)
