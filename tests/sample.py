"""Generated people for the tests: photos, sketches and a table."""

import csv

import cv2
import numpy as np
from PIL import Image

from sketchdesk import portraits

PEOPLE = [f"{number:03}" for number in range(1, 25)]
NAMES = {"007": "Núñez, José", "002": "=1+1", "003": "<b>x", "004": "山田 太郎"}


def save(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, quality=92)
    return path


class Sample:
    """People 001 to 024. Odd ones are M; person n was born in 1959 + n and is 159 + n cm tall."""

    def __init__(self, folder):
        self.folder, self.photos, self.table = folder, folder / "photos", folder / "people.csv"
        with open(self.table, "w", newline="", encoding="utf-8") as file:
            rows = csv.writer(file)
            rows.writerow(
                ["file", "person id", "name", "sex", "birth date", "height", "eyes", "photo date"]
            )
            for number, person in enumerate(PEOPLE, 1):
                save(self.photos / f"{person}.jpg", portraits.photo(number).pixels)
                name, sex = NAMES.get(person, f"Sample {person}"), "FM"[number % 2]
                facts = [
                    f"{1959 + number}-03-25",
                    f"{159 + number} cm",
                    ("brown", "blue", "")[number % 3],
                ]
                rows.writerow(
                    [f"{person}.jpg", person, name, sex, *facts, f"{2000 + number}-06-15"]
                )

    def sketch_of(self, person, witness=0):
        path = self.folder / f"sketches/witness{witness}/{person}.png"
        return path if path.exists() else save(path, portraits.sketch(int(person), witness).pixels)

    def photo_of(self, person, sitting):
        """Sitting 0 is the gallery's; any number makes a person, also one who is not enrolled."""
        path = self.folder / f"sitting{sitting}/{person}.jpg"
        return path if path.exists() else save(path, portraits.photo(int(person), sitting).pixels)

    def blank(self):
        return save(self.folder / "blank.png", np.full((300, 240), 250, np.uint8))

    def two_faces(self, left="101", right="102"):
        both = np.hstack([portraits.photo(int(person)).pixels for person in (left, right)])
        return save(self.folder / f"two-{left}-{right}.jpg", both)

    def pairs(self, people=range(201, 215)):
        """A folder of solved pairs, of people who are not in the gallery."""
        folder = self.folder / f"pairs-{people[0]}-{len(people)}"
        if not folder.exists():
            for number in people:
                save(folder / f"photos/{number}.jpg", portraits.photo(number).pixels)
                save(folder / f"sketches/{number}.png", portraits.sketch(number).pixels)
        return folder

    def video(self, name="two.mp4", coding="mp4v"):
        """Four seconds. 007 walks right until 1.5 s and is back from 3 s; 012 comes at 1 s."""
        path = self.folder / name
        if not path.exists():
            seven, twelve = (portraits.photo(one, 1).pixels for one in (7, 12))
            shots = (
                [(seven, 10 + 4 * n, 40)] * (not 15 <= n < 30) + [(twelve, 440, 20 + n)] * (n >= 10)
                for n in range(40)
            )
            write_video(path, map(scene, shots), coding=coding)
        return path


def scene(faces, size=(640, 360)):
    """Portraits at half their size, each with its left and top."""
    frame = np.full((size[1], size[0], 3), 150, np.uint8)
    for pixels, left, top in faces:
        small = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        frame[top : top + len(small), left : left + small.shape[1]] = small
    return frame


def write_video(path, frames, rate=10, coding="mp4v"):
    writer = None
    for frame in frames:
        code = cv2.VideoWriter_fourcc(*coding)
        writer = writer or cv2.VideoWriter(str(path), code, rate, frame.shape[1::-1])
        writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
    writer.release()
    return path
