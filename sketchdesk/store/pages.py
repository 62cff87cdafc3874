"""Blank the unused middle of the database's pages (sqlite.org/fileformat.html, "B-tree Pages").

`secure_delete` blanks a row where it lies when it is deleted. But SQLite moves rows between pages
as tables grow, and may leave copies in the space between a page's pointers and its cells. VACUUM
would drop those too, but it rebuilds the whole file, in memory and then on the disk.
"""

import struct
from pathlib import Path

import apsw

MOST_PAGES = 2**25
"""Other pages start with a page number, whose first byte is below any B-tree's type up to here."""
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
_HEADER = struct.Struct(">BxxHH")
"""The page's type, its number of cells, and where they start."""
_CHUNK = 65_536


def blank_unused_space(path: Path, page_size: int) -> None:
    """Call with the write lock held and the log empty.

    No byte that SQLite reads is changed, so neither a reader nor a crash can notice.
    """
    # Closing a file that SQLite did not open would drop this process's locks on it.
    flags = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_MAIN_DB
    file = apsw.VFSFile("", str(path), [flags, 0])
    try:
        # Half of all pages hold old pointers there, which say nothing and are not worth a write.
        size, pointer_starts = file.xFileSize(), bytes(range(page_size >> 8))
        for offset in range(0, size, _CHUNK):
            chunk = file.xRead(min(_CHUNK, size - offset), offset)
            for page in range(0, len(chunk), page_size):
                kind, cells, end = _HEADER.unpack_from(chunk, page)
                if kind in _HEADER_BYTES:  # the first page holds only the schema, and starts with S
                    start = page + _HEADER_BYTES[kind] + 2 * cells
                    if chunk[start : page + end : 2].translate(None, pointer_starts):
                        file.xWrite(bytes(page + end - start), offset + start)
        file.xSync(apsw.SQLITE_SYNC_FULL)
    finally:
        file.xClose()
