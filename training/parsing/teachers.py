"""Run three published models over the training faces, to label them for the parser.

MediaPipe's face mesh gives landmarks, its selfie segmenter tells a person from the backdrop, and
DINOv2 describes each patch, from which `training.parsing.labels` tells hair from skin and hats.
"""

import zipfile
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn import functional

from sketchdesk import portraits
from sketchdesk.imaging.alignment import (
    Frame,
    affine_between,
    align,
    inside,
    similarity_between,
    transform,
    warp,
)
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.detection import find_faces
from sketchdesk.imaging.landmarks import MESH, MIRRORED
from training.data import load_samples, parser

WIDE = Frame(168, 196, 45, 86, 49.3)
"""HEAD with a margin, in whole DINOv2 patches."""
PATCH, LAYERS = 14, 10
GRID = (WIDE.height // PATCH, WIDE.width // PATCH)
MESH_FRAME = Frame(192, 192, 54, 74, 58)
LFW_PEOPLE, CARICATURES, PORTRAITS = 2000, 160, 100
FIRST_PORTRAIT = 100_000  # far from the people whom the demo and the tests use


class Teachers:
    def __init__(self, wheel, dino):
        def network(name):
            data = zipfile.ZipFile(wheel).read(f"mediapipe/modules/{name}/{name}.tflite")
            return cv2.dnn.readNetFromTFLite(np.frombuffer(data, np.uint8))

        self.mesh, self.selfie = network("face_landmark"), network("selfie_segmentation")
        self.weights = load_file(dino)
        places = self.weights["embeddings.position_embeddings"][0]
        square = places[1:].T.reshape(1, -1, 37, 37)
        grid = functional.interpolate(square, GRID, mode="bicubic")[0].flatten(1).T
        self.places = torch.cat([places[:1], grid])

    def landmarks(self, rgb, points):
        """In WIDE: the mean of what the mesh finds in the face and in its mirror image."""

        def found(crop):
            self.mesh.setInput(cv2.dnn.blobFromImage(crop, 1 / 255))
            outputs = self.mesh.forward(self.mesh.getUnconnectedOutLayersNames())
            return outputs[0].reshape(-1, 3)[MESH, :2] - 0.5

        to_crop = similarity_between(points, MESH_FRAME.anchors)
        crop = warp(rgb, to_crop, (192, 192))
        both = (found(crop) + found(cv2.flip(crop, 1))[MIRRORED] * (-1, 1) + (191, 0)) / 2
        in_picture = transform(cv2.invertAffineTransform(to_crop), both)
        return transform(affine_between(points, WIDE.anchors), in_picture)

    def person(self, crop):
        self.selfie.setInput(cv2.dnn.blobFromImage(crop, 1 / 255, (256, 256)))
        return (255 * cv2.resize(self.selfie.forward()[0, 0], crop.shape[1::-1])).astype(np.uint8)

    @torch.no_grad()
    def patches(self, crop):
        """(*GRID, 384)."""

        def run(function, name, x, *more, **options):
            weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
            return function(x, *more, weight, bias, **options)

        def norm(name, x):
            return run(functional.layer_norm, name, x, (384,), eps=1e-6)

        levels = (crop / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
        image = torch.from_numpy(levels).float().permute(2, 0, 1)
        x = run(functional.conv2d, "embeddings.patch_embeddings.projection", image, stride=PATCH)
        x = torch.cat([self.weights["embeddings.cls_token"][0], x.flatten(1).T]) + self.places
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            normed = norm(f"{layer}.norm1", x)
            heads = (
                run(functional.linear, f"{layer}.attention.attention.{role}", normed)
                .view(1, -1, 6, 64)
                .transpose(1, 2)
                for role in ("query", "key", "value")
            )
            mixed = functional.scaled_dot_product_attention(*heads)[0].transpose(0, 1).flatten(1)
            mixed = run(functional.linear, f"{layer}.attention.output.dense", mixed)
            x = x + mixed * self.weights[f"{layer}.layer_scale1.lambda1"]
            hidden = run(functional.linear, f"{layer}.mlp.fc1", norm(f"{layer}.norm2", x))
            hidden = run(functional.linear, f"{layer}.mlp.fc2", functional.gelu(hidden))
            x = x + hidden * self.weights[f"{layer}.layer_scale2.lambda1"]
        return norm("layernorm", x)[1:].view(*GRID, -1).half().numpy()


def pictures(data):
    """The name, the pixels and whether it is held out, for each face. Photos precede sketches."""
    samples = load_samples(data)
    people = {sample.person: sample for sample in samples if sample.source == "lfw"}
    rng = np.random.default_rng(0)
    chosen = rng.choice(list(people.values()), LFW_PEOPLE, replace=False).tolist()
    chosen += [sample for sample in samples if sample.source != "lfw"]
    drawings = sorted(data.glob("caricatures/sketches/*/*"))
    more = [*sorted(data.glob("fs2k_more/*/*")), *rng.choice(drawings, CARICATURES, replace=False)]
    for path, held_out in [(s.path, s.held_out) for s in chosen] + [(p, False) for p in more]:
        yield (
            path.relative_to(data).as_posix(),
            cv2.imread(str(path), cv2.IMREAD_COLOR_RGB),
            held_out,
        )
    for person in range(FIRST_PORTRAIT, FIRST_PORTRAIT + PORTRAITS):
        yield f"portraits/photos/{person}", portraits.photo(person).pixels, False
        drawn = cv2.cvtColor(portraits.sketch(person).pixels, cv2.COLOR_GRAY2RGB)
        yield f"portraits/sketches/{person}", drawn, False


def main():
    arguments = parser(__doc__)
    arguments.add_argument("wheel", type=Path, help="MediaPipe 0.10.14's wheel")
    arguments.add_argument("dino", type=Path, help="model.safetensors of facebook/dinov2-small")
    options = arguments.parse_args()
    teachers, faces, photos = Teachers(options.wheel, options.dino), [], {}
    for name, rgb, held_out in pictures(options.data):
        if not (found := find_faces(to_grey(rgb))):
            continue
        points = found[0].points
        crop, key = align(rgb, points, WIDE), str(Path(name).with_suffix(""))
        # A sketch that follows a photo takes that photo's parts.
        photo = photos.get(key.replace("sketches", "photos"))
        photos[key] = len(faces)
        faces.append(
            {
                "name": name,
                "held_out": held_out,
                "crop": crop,
                "inside": inside(rgb.shape, points, WIDE) > 0,
                "landmarks": teachers.landmarks(rgb, points),
                "photo": len(faces) if photo is None else photo,
                "person": teachers.person(crop) if photo is None else faces[photo]["person"],
                "patches": teachers.patches(crop) if photo is None else faces[photo]["patches"],
            }
        )
        if len(faces) % 200 == 0:
            print(len(faces), name, flush=True)
    options.work.mkdir(parents=True, exist_ok=True)
    for column in faces[0]:
        np.save(options.work / f"taught_{column}.npy", [face[column] for face in faces])


if __name__ == "__main__":
    main()
