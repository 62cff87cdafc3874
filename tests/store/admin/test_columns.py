"""Every column and file of a workspace is either erased by an expungement, or impersonal."""

import re

from sketchdesk import Workspace
from tests.support import sql

# Whatever it holds of the person is blanked or deleted.
ERASED = """
audit: text salt
composite_shares: photo shares
expungements: pending
filter_blocks: data
identity_models: record
import_changes: change
names: name
people: id former_id given_id folder name sex birth_date details
photos: reason sha256 path source stamp claim points photo_date booking_number
records: claim facts
review_files: record
runs: hashes people record
sought: identified identification
sought_images: sha256 record
training_pairs: person photo sketch photo_face sketch_face
verdicts: flagged record
words: word
worksheets: flagged record
"""
# Free text, in which mentions are removed or put to the user.
REDACTED = """
cases: record
composites: sought witness description
copies: path
expungements: receipt
import_notes: path reason
imports: request
runs: title
saved_queries: name query
sought: label description
"""
# Keys, counts, times, states, salted hashes, the staff's names, and blends of many faces.
IMPERSONAL = """
audit: number time user action digest chain case_key run person photo
cases: key number
checksums: name total
composite_shares: composite
composite_steps: composite number record picture
composites: key case_key started seed salience sha256 picture heads
copies: key time kind runs last_photo hashes
expungements: key
filter_blocks: field block
held_back: hash
identity_models: name
import_changes: import person photo
import_notes: import outcome photo
imports: key time state enrolled duplicates updated
indexed: model upto
names: person kind
people: key typed joined merged_into photos
photos: key filed person state since linked placed import
records: key person photo import state
review_files: token sought
reviewers: folded name confirmed
runs: key case_key sought time superseded named_rank photos
saved_queries: case_key
settings: name value
sought: key case_key
sought_images: key sought
totals: revision people photos
training_pairs: training
trainings: key record active
unsettled: person
verdicts: key sought
words: person
worksheets: key sought reviewer
"""
FILES = re.compile(
    r"workspace\.sqlite(-wal|-shm)?|originals/.*|thumbnails\.bin|templates/.*|ensembles/.*"
    r"|models/.*\.onnx|.*\.lock"  # these two are impersonal, and the others are erased
)


def columns(*lists):
    lines = (line.split(": ") for text in lists for line in text.strip().splitlines())
    return sorted((table, column) for table, names in lines for column in names.split())


def columns_holding(folder, words):
    return {
        (table, column)
        for table, column in columns(ERASED, REDACTED, IMPERSONAL)
        for (value,) in sql(folder, f'SELECT CAST("{column}" AS BLOB) FROM {table}')
        if any(word in (value or b"").lower() for word in words)
    }


def test_every_column_is_classified_once(empty_workspace):
    stored = sql(
        empty_workspace.folder,
        "SELECT one.name, part.name FROM sqlite_schema AS one, pragma_table_info(one.name) AS part "
        "WHERE one.type = 'table' AND one.name NOT LIKE 'sqlite%' ORDER BY 1, 2",
    )
    assert stored == columns(ERASED, REDACTED, IMPERSONAL)


def test_a_person_is_in_no_impersonal_column_and_afterwards_in_none(released, sample):
    with Workspace(released) as workspace:
        workspace.search(sample.sketch_of("004"), method="mcca")
        digest = workspace.gallery.person("P4").photos[0].sha256
        words = b"maribel", b"oxendine", b"harrow", b"1963-03-25", digest.encode()
        holding = columns_holding(released, words)
        assert len(holding) > 5
        assert holding.isdisjoint(columns(IMPERSONAL))
        files = (path for path in released.rglob("*") if path.is_file())
        assert all(FILES.fullmatch(path.relative_to(released).as_posix()) for path in files)
        workspace.expunge("P4", "order")
        assert columns_holding(released, words) == set()
