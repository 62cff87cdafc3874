import os

import numpy as np
import pytest

from sketchdesk.store.rowfile import RowFile


@pytest.fixture
def rows(tmp_path):
    file = RowFile(tmp_path / "rows.bin", 4)
    file.write({1: b"abcd", 3: b"xy"})
    return file


def test_rows_are_padded_and_unwritten_ones_are_zero(rows):
    assert rows.read(np.array([3, 1, 2, 9])).tobytes() == b"xy\0\0abcd" + bytes(8)
    assert [rows.is_sound(key) for key in range(5)] == [False, True, False, True, False]


def test_a_changed_byte_fails_the_checksum(rows):
    with open(rows.path, "r+b") as file:
        file.seek(9)
        file.write(b"B")
    assert (rows.is_sound(1), rows.is_sound(3)) == (False, True)


@pytest.mark.skipif(os.name == "nt", reason="Windows protects a mapped file")
def test_a_file_that_is_cut_or_replaced_while_mapped_is_read_afresh(rows):
    rows.write({5000: b"last"})
    assert rows.is_sound(5000)
    os.truncate(rows.path, 16)
    assert (rows.is_sound(5000), rows.is_sound(1)) == (False, True)
    rows.path.unlink()
    rows.write({1: b"new!"})
    assert rows.read(np.array([1])).tobytes() == b"new!"


def test_wiping_reaches_a_row_that_was_cut_in_half(rows):
    os.truncate(rows.path, 26)
    rows.wipe([1, 70], beyond=3)
    assert rows.path.read_bytes() == bytes(32)


def test_a_large_file_is_read_row_by_row_with_the_same_result(tmp_path, monkeypatch):
    file = RowFile(tmp_path / "large.bin", 3)
    file.write({1: b"abc", 4: b"de"})
    monkeypatch.setattr("sketchdesk.store.rowfile._LARGE_BYTES", 0)
    assert file.read(np.array([4, 9, 1, 2])).tobytes() == b"de\0" + bytes(3) + b"abc" + bytes(3)
