"""Make slips.zip: the database of a clerk's mistakes. Only release 0.1.0 (b3595a9) may run this.

From a checkout of that commit:  PYTHONPATH=. python THIS_FILE EMPTY_FOLDER
"""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import sketchdesk
from sketchdesk import Workspace, portraits
from tests.sample import save
from tests.support import write_table

HERE = Path(__file__).parent.absolute()
HEADER = "file", "person id", "name", "birth date", "marks", "photo date", "Custody"


def enrol(workspace, *rows, header=HEADER):
    folder = Path(f"in{len(workspace.imports.all()) + 1}")
    for at, row in enumerate(rows):
        save(folder / f"{at}.jpg", portraits.photo(*row[0]).pixels[::2, ::2])
    cells = ([f"{at}.jpg", *row[1:], *[""] * (7 - len(row))] for at, row in enumerate(rows))
    workspace.enroll(folder, table=write_table(folder / "t.csv", header, *cells))


def main(folder):
    assert sketchdesk.__version__ == "0.1.0"
    os.chdir(folder)
    with Workspace("workspace") as workspace:
        editing = workspace.editing
        workspace.enroll(save(Path("bare.jpg"), portraits.photo(8).pixels[::2, ::2]))
        enrol(
            workspace,
            ((1, 0), "A", "Quixley, Zebulon", "1971-06-17", "dragon tattoo"),
            ((2, 0), "B"),
            ((3, 0), "C", "Oxendine, Maribel", "1990-12-01"),
            ((4, 0), "D"),
            ((5, 0), "E", "Kowalczyk, Quentin", "1955-02-09", "scar", "2001-01-01", "no"),
            ((6, 0), "F", "Harrow, Ines", "", "", "", "yes"),
        )
        workspace.search("bare.jpg")
        editing.merge("A", into="B")
        editing.split([2], "A")
        editing.merge("C", into="D")
        shouting = (*HEADER[:-1], "CUSTODY")
        enrol(workspace, ((7, 0), "E", "Lindqvist, Quentin", "", "mole", "2020-01-01"))
        enrol(
            workspace,
            ((5, 1), "E", "", "", "burn"),
            ((8, 0), "G", "Fenwick, Barnaby", "", "", "2011-11-11", "yes"),
            header=shouting,
        )
        details = replace(workspace.gallery.person("F").details, name="Marlowe, Ines")
        editing.set_details("F", details, new_id="F2")
    shutil.make_archive(HERE / "slips", "zip", "workspace")


if __name__ == "__main__":
    main(sys.argv[1])
