import hashlib
import socket
import tracemalloc

import cv2
import numpy as np
import pytest

from sketchdesk import CancelledError, InputError, Video, portraits
from sketchdesk.imaging.deinterlacing import is_combed
from sketchdesk.intake import video as reading
from tests.sample import scene, write_video
from tests.support import At, cancel, ranked


@pytest.mark.parametrize("suffix", ["mp4", "avi", "mov", "mkv"])
def test_each_person_is_listed_once_and_their_frames_find_them(workspace, sample, suffix):
    video = Video(path := sample.video(f"two.{suffix}"))
    seven, twelve = video.people()
    assert (len(seven.spans), len(twelve.spans), video.notes) == (2, 1, [])
    assert twelve.spans[0] == pytest.approx((1, 3.9), abs=0.45)
    for number, person in ((1, "007"), (2, "012")):
        run = workspace.cases.run(workspace.search(*video.best_frames(number)).key)
        frames = [tile.frame for tile in run.query.tiles]
        assert ranked(run)[0] == person
        assert len({one.seconds for one in frames}) == 4
        assert {one.sha256 for one in frames} == {hashlib.sha256(path.read_bytes()).hexdigest()}
        assert not any(one.deinterlaced for one in frames)


def test_with_several_people_one_must_be_chosen(workspace, sample):
    with pytest.raises(InputError, match="shows 2 people: choose"):
        workspace.search(sample.video())
    video = Video(sample.video())
    for wrong in (lambda: video.best_frames(3), lambda: video.frame_at(3.5)):
        with pytest.raises(InputError, match="choose"):
            wrong()
    assert ranked(workspace.search(video.frame_at(3.5, 2)))[0] == "012"


def test_two_people_of_one_video_are_two_people_sought(workspace, sample):
    video = Video(sample.video())
    runs = [workspace.search(*video.best_frames(one, count=1), case="C") for one in (1, 2, 1)]
    assert [run.sought for run in runs] == ["Person 1", "Person 2", "Person 1"]


def test_a_cut_to_another_person_in_the_same_place_starts_another_track(tmp_path):
    faces = [portraits.photo(one).pixels for one in (7, 12, 20)]
    frames = (scene([(faces[n // 10], 200, 60)]) for n in range(30))
    people = Video(write_video(tmp_path / "cut.mp4", frames)).people()
    assert [[int(time) for time in one.spans[0]] for one in people] == [[0, 0], [1, 1], [2, 2]]


def test_the_sharp_frames_are_the_best(workspace, tmp_path):
    sharp = scene([(portraits.photo(7, 1).pixels, 200, 60)])
    frames = (sharp if 20 <= n < 26 else cv2.blur(sharp, (7, 3)) for n in range(40))
    run = workspace.search(write_video(tmp_path / "blurred.mp4", frames))
    assert 2 <= run.query.tiles[0].frame.seconds < 2.6
    assert ranked(run)[0] == "007"


def test_a_frame_is_read_at_its_own_time(tmp_path):
    frames = (np.full((48, 64, 3), 20 + 5 * n, np.uint8) for n in range(40))
    video = Video(path := write_video(tmp_path / "ramp.mp4", frames))
    capture = cv2.VideoCapture(str(path))
    in_order = [capture.read()[1].mean() for _ in range(40)]
    capture.release()
    for number in (0, 1, 13, 39, 7):
        still = video.still(number / 10)
        assert (still.seconds, in_order.index(still.pixels.mean())) == (number / 10, number)
    assert video.people() == []
    for time in (4.5, -1, float("nan")):
        with pytest.raises(InputError, match="no frame at"):
            video.still(time)


def test_a_moving_interlaced_face_is_deinterlaced(tmp_path):
    face = portraits.photo(7).pixels

    def woven(n):
        frame = scene([(face, 100 + 16 * n, 60)])
        frame[1::2] = scene([(face, 108 + 16 * n, 60)])[1::2]
        return frame

    path = write_video(tmp_path / "fields.avi", map(woven, range(10)), coding="FFV1")
    for setting, is_treated in ((None, True), (False, False)):
        tile = Video(path, deinterlace=setting).best_frames()[0]
        grey = cv2.imdecode(np.frombuffer(tile.data, np.uint8), cv2.IMREAD_GRAYSCALE)
        assert (tile.frame.deinterlaced, is_combed(grey)) == (is_treated, not is_treated)


def test_damaged_files_say_what_to_do(sample, tmp_path):
    whole = sample.video().read_bytes()
    for name, data in {
        "a.mp4": b"",
        "b.dav": b"DHAV" * 99,
        "c.mp4": whole[: len(whole) // 2],
    }.items():
        (tmp_path / name).write_bytes(data)
        with pytest.raises(InputError, match=rf"{name}: .*export it as MP4"):
            Video(tmp_path / name)
    whole = sample.video("stills.avi", "MJPG").read_bytes()
    (tmp_path / "half.avi").write_bytes(whole[: len(whole) // 2])
    video = Video(tmp_path / "half.avi")
    assert len(video.people()) == 2
    assert "should last 0:04.00" in video.notes[0]
    (tmp_path / "half.avi").write_bytes(whole)
    with pytest.raises(InputError, match="has changed"):
        video.best_frames(1)


def test_a_playlist_in_a_video_s_name_opens_nothing_else(sample, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n"
        joined = f"ffconcat version 1.0\nfile '{sample.video()}'\n"
        for text in (playlist, joined, f"#EXTftyp\n{playlist}"):
            (tmp_path / "list.mp4").write_text(text)
            with pytest.raises(InputError, match="export it as MP4"):
                Video(tmp_path / "list.mp4")
        with pytest.raises(InputError, match="cannot be read"):
            Video(address.replace(".ts", ".mp4"))
        with pytest.raises(BlockingIOError):
            server.accept()


def test_past_the_limits_it_is_refused_and_tracking_can_be_cancelled(sample, tmp_path, monkeypatch):
    frames = (np.zeros((16, 16, 3), np.uint8) for _ in range(7300))
    with pytest.raises(InputError, match="over 2 hours"):
        Video(write_video(tmp_path / "long.mp4", frames, rate=1))
    with pytest.raises(CancelledError):
        Video(sample.video()).people(At("Tracking faces", 1, cancel))
    monkeypatch.setattr(reading, "MOST_MEGAPIXELS", 0.1)
    with pytest.raises(InputError, match="export it smaller"):
        Video(sample.video())


def test_memory_does_not_grow_with_the_length(tmp_path):
    frame, peaks = scene([(portraits.photo(7).pixels, 20, 20)], (320, 240)), []
    for seconds in (2, 2, 20):  # the first loads the networks
        video = Video(write_video(tmp_path / f"{len(peaks)}.mp4", [frame] * 5 * seconds, rate=5))
        tracemalloc.start()
        video.people()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 3 * frame.nbytes


def test_sensor_noise_and_thin_lines_are_not_taken_for_combing():
    grey = cv2.cvtColor(portraits.photo(7).pixels, cv2.COLOR_RGB2GRAY)
    grey[::8] = 0
    assert not is_combed(grey + np.random.default_rng(0).normal(0, 12, grey.shape))
