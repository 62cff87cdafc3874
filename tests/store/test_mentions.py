import json
import unicodedata

import pytest

from sketchdesk.store.admin.mentions import Mentions


def mentions(name, person="K-4471"):
    people = [{"id": person, "former_id": None, "given_id": None, "name": name}]
    photo = {"path": r"D:\mugs\a.jpg", "source": None, "booking_number": "B9912", "sha256": b"\xab"}
    return Mentions(people, [photo])


@pytest.mark.parametrize(
    "written",
    [
        "Núñez, José", "JOSÉ NÚÑEZ", "jose_nunez", "JoseNunez", "k-4471", "B9912", r"D:\mugs\a.jpg",
        unicodedata.normalize("NFD", "José Núñez"),
    ],
)  # fmt: skip
def test_a_person_is_found_however_they_are_written(written):
    found = mentions("Núñez, José")
    assert found.scrub(f"Zoë saw {written}.png") == "Zoë saw [removed].png"
    assert found.found_in(json.dumps(f"seen:\n{written}", ensure_ascii=False))


def test_a_name_without_spaces_around_it():
    assert mentions("山田 太郎").scrub("昨日山田太郎さんを見た") == "昨日[removed]さんを見た"


@pytest.mark.parametrize("text", ["Josefa Núñez", "K-44712", "AB9912", "room 007", "a.jpg"])
def test_other_people_and_short_ids_are_left_alone(text):
    assert mentions("Núñez, José", "007").scrub(text) == text
    assert not mentions("Núñez, José").found_in(text)
