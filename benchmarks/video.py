"""A minute of 1080p at 30 frames a second, from the file to tracked faces.

Twelve people of the London set cross a cluttered scene, two or three at a time, with sensor noise.
It is coded as H.264 if `ffmpeg` is on the path, and else as MPEG-4, which is quicker to decode.
"""

import shutil
import subprocess
import time

import cv2
import numpy as np

from benchmarks.common import options, peak_memory_mb, show
from sketchdesk import Video, Workspace
from sketchdesk.__main__ import use_one_thread_per_task

WIDTH, HEIGHT, RATE, SECONDS, PEOPLE, CROSSING = 1920, 1080, 30, 60, 12, 11


def frames(photos):
    chance = np.random.default_rng(0)
    scene = cv2.resize(chance.integers(60, 200, (27, 48, 3), np.uint8), (WIDTH, HEIGHT))
    for _ in range(300):
        corner, size = chance.integers(0, (WIDTH, HEIGHT)), chance.integers(5, 120, 2)
        cv2.rectangle(scene, corner, corner + size, chance.integers(0, 255, 3).tolist(), -1)
    noise = chance.integers(0, 7, (HEIGHT + 64, WIDTH, 3), np.uint8)
    for number in range(RATE * SECONDS):
        frame = scene.copy()
        for place, photo in enumerate(photos):
            way = (number / RATE - place * (SECONDS - CROSSING) / (PEOPLE - 1)) / CROSSING
            if 0 <= way < 1:
                side = round(170 + 170 * way)
                turn = cv2.getRotationMatrix2D((side / 2, side / 2), 8 * np.sin(20 * way), 1)
                face = cv2.resize(photo, (side, side), interpolation=cv2.INTER_AREA)
                left, top = round((WIDTH - side) * abs(place % 2 - way)), 10 + 355 * (place % 3)
                frame[top : top + side, left : left + side] = cv2.warpAffine(
                    face, turn, (side, side)
                )
        yield cv2.add(frame, noise[chance.integers(64) :][:HEIGHT])


def make(path, photos):
    if ffmpeg := shutil.which("ffmpeg"):
        source = f"-v error -f rawvideo -pix_fmt bgr24 -s {WIDTH}x{HEIGHT} -r {RATE} -i -"
        coding = "-c:v libx264 -preset superfast -b:v 6M -g 60 -pix_fmt yuv420p"
        line = [ffmpeg, *source.split(), *coding.split(), path]
        with subprocess.Popen(line, stdin=subprocess.PIPE) as coder:
            coder.stdin.writelines(frames(photos))
        return
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"mp4v"), RATE, (WIDTH, HEIGHT))
    for frame in frames(photos):
        writer.write(frame)
    writer.release()


def main():
    args = options(__doc__)
    use_one_thread_per_task()
    path, london = args.work / "minute.mp4", args.data / "london"
    if not path.exists():
        photos = sorted((london / "smiling").iterdir())[:PEOPLE]
        make(path, [cv2.imread(str(one)) for one in photos])
    began, worked = time.perf_counter(), time.process_time()
    video = Video(path)
    people = video.people()
    show("a minute of 1080p to tracked faces, s", f"{time.perf_counter() - began:.1f}")
    show("  of processor time, s", f"{time.process_time() - worked:.1f}")
    show("  peak memory, MB", f"{peak_memory_mb():.0f}")
    show(f"people listed, of {PEOPLE}", len(people))
    with Workspace(args.work / "london") as workspace:
        workspace.enroll(london / "neutral")
        runs = [workspace.search(*video.best_frames(one.number)) for one in people]
    show("first candidates, among 102", " ".join(run.candidates[0].person for run in runs))


if __name__ == "__main__":
    main()
