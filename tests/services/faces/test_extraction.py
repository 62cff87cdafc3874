import pytest
from PIL import Image

from sketchdesk import portraits
from tests.imaging import damage


@pytest.mark.parametrize("spoil", [damage.negative, damage.halved, damage.backlit])
def test_a_spoiled_gallery_photo_is_enrolled_and_found(workspace, tmp_path, spoil):
    Image.fromarray(spoil(portraits.photo(90).pixels)).save(tmp_path / "spoiled.png")
    Image.fromarray(portraits.photo(90, 1).pixels).save(tmp_path / "later.png")
    workspace.enroll(tmp_path / "spoiled.png")
    first = workspace.search(tmp_path / "later.png").candidates[0]
    assert first.person == "spoiled"
    cheeks = workspace.gallery.aligned(first.photo_key)[85:100, 40:96].mean(axis=(0, 1))
    assert cheeks[0] > max(cheeks[2], 45)
