"""Make workspace.zip, backup.zip and expected.json. Only release 0.1.0 (b3595a9) may run this.

From a checkout of that commit:  PYTHONPATH=. python THIS_FILE EMPTY_FOLDER
"""

import json
import os
import shutil
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

import sketchdesk
from sketchdesk import (
    Assessment,
    Case,
    Edits,
    Filters,
    Policy,
    Query,
    Workspace,
    open_tile,
    portraits,
)
from tests.networks import write_identity_model
from tests.sample import save
from tests.support import write_table

HERE = Path(__file__).parent
NAMES = {1: "Núñez, José", 2: "Quixley, Zebulon", 3: "山田 太郎", 4: "Oxendine, Maribel"}


def enrol(workspace):
    rows = [("file", "person id", "name", "sex", "birth date", "marks", "precinct", "alias")]
    for number in range(1, 23):
        save(Path(f"photos/{number}.jpg"), portraits.photo(number).pixels)
        facts = "FM"[number % 2], f"{1959 + number}-03-25", "TAT NECK" * (number == 5), number % 3
        name, alias = NAMES.get(number, f"Sample {number}"), "Pepe Lobo" * (number == 1)
        rows.append((f"{number}.jpg", f"P{number}", name, *facts, alias))
    workspace.enroll("photos", table=write_table("people.csv", *rows), collection="north")
    save(Path("later/a.jpg"), portraits.photo(1, 1).pixels)
    save(Path("later/b.jpg"), portraits.photo(6, 1).pixels)
    rows = ("file", "person id", "height"), ("a.jpg", "P1", "180 cm"), ("b.jpg", "Q6", "165 cm")
    workspace.enroll("later", table=write_table("later.csv", *rows))
    save(Path("folders/Ines_Marlowe/1.jpg"), portraits.photo(30).pixels)
    workspace.enroll("folders", person_from="folder")
    save(Path("undone/31.jpg"), portraits.photo(31).pixels)
    workspace.imports.undo(workspace.enroll("undone").key)
    workspace.editing.merge("Q6", into="P6")
    details = workspace.people("P4")[0].details
    workspace.editing.set_details("P4", replace(details, name="Harrow, Maribel"))
    workspace.editing.remove_people(["P22"])


def work_cases(workspace):
    notes = "Zebulon Quixley was seen with Maribel Oxendine"
    workspace.cases.create(Case("26-114", "Robbery", date(2026, 11, 30), "lead", "Reyes", notes))
    first, second, other = (
        open_tile(
            save(Path(f"sketch-{number}-{witness}.png"), portraits.sketch(number, witness).pixels)
        )
        for number, witness in ((1, 0), (1, 1), (7, 0))
    )
    masked = replace(first, edits=Edits(covered=("hair",), brush=((40.0, 100.0, 9.0),)))
    runs = [
        workspace.search(first, case="26-114", top=25),
        workspace.search(masked, case="26-114", top=25, export="leads.csv"),
        workspace.search(masked, second, case="26-114", method="cica", filters=Filters(sex="M")),
        workspace.search(other, case="26-200", top=5, method="mcca"),
        workspace.search(other, top=5),
    ]
    workspace.cases.save_query("26-114", "both witnesses", Query((masked, second)))
    reviews = workspace.reviews
    reviews.assess(runs[0].key, "Reyes", 2, Assessment("excluded", "too young"))
    for name in ("Reyes", "Okafor"):
        reviews.assess(runs[1].key, name, 1, Assessment("flagged", "jaw", {"chin": "similar"}))
        reviews.conclude(runs[1].key, name, "lead", "follow up")
    reviews.conclude(runs[3].key, "Reyes", "no viable candidate")
    return runs


def main(folder):
    assert sketchdesk.__version__ == "0.1.0"
    os.chdir(folder)
    with Workspace("workspace") as workspace:
        enrol(workspace)
        runs = work_cases(workspace)
        for number in range(201, 209):
            save(Path(f"pairs/photos/{number}.jpg"), portraits.photo(number).pixels)
            save(Path(f"pairs/sketches/{number}.png"), portraits.sketch(number).pixels)
        workspace.train("pairs")
        workspace.models.add(write_identity_model(Path("model")))
        workspace.policy = Policy(require_second_review=True)
        workspace.maintain()
        workspace.backup("backup.zip")
        workspace.expunge("P2", "order 26-007")
        expected = {
            "people": {
                one.id: [vars(one.details), [photo.sha256 for photo in one.photos]]
                for one in workspace.people()
            },
            "runs": {
                run.key: [
                    [one.person, one.score] for one in workspace.cases.run(run.key).candidates
                ]
                for run in runs
            },
            "audit": [one.chain for one in workspace.audit()],
        }
    (HERE / "expected.json").write_text(json.dumps(expected, default=str) + "\n")
    shutil.copy("backup.zip", HERE)
    shutil.make_archive(HERE / "workspace", "zip", "workspace")


if __name__ == "__main__":
    main(sys.argv[1])
