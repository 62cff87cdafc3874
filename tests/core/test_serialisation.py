import pytest

from sketchdesk import Case, InputError, Query, Tile
from sketchdesk.core.serialisation import checked_json, from_json, to_json


def test_a_record_comes_back_as_it_was_but_for_its_bytes():
    query = Query((Tile("caf\udce9.png", "00", weight=0.5, data=b"pixels"),))
    again = from_json(Query, to_json(query))
    assert again == query
    assert again.tiles[0].data == b""


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"tiles": [], "topp": 3}', "topp"),
        ('{"tiles": [{"name": "a", "sha256": "", "edits": {"mask": []}}]}', "mask"),
        ('{"tiles": [], "top": "3"}', "int"),
        ('{"top": 3}', "tiles"),
    ],
)
def test_unknown_keys_and_wrong_types_are_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        from_json(Query, text)


def test_what_could_not_be_read_again_is_not_stored():
    with pytest.raises(InputError, match="notes"):
        checked_json(Case("1", notes=7))
