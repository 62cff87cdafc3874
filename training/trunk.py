"""Fine-tune the matcher's network with a contrastive loss on photos and sketches."""

import numpy as np
import torch
from torch.nn import functional

from sketchdesk.matching.features.cells import CELLS, COLUMNS, DEPTH, ROWS
from training.crops import load_crops, mate_ranks, summary
from training.data import parser
from training.loop import fit
from training.pairs import Pairs, as_batch
from training.trunk_model import Trunk

# Steps, then the learning rates up to layer2 and of layer3. Long training knows people best. Brief
# training keeps ImageNet's early layers nearly as they are, which hold up best on an unseen artist.
SCHEDULES = {"long": (2400, 2e-3, 2e-3), "brief": (500, 5e-5, 1.5e-3)}
TEMPERATURE = 0.06
WINDOWS = (1.0, 0.35, 0.25, 0.15)
PLACES = torch.cartesian_prod(
    (torch.arange(ROWS) + 0.5) / ROWS, (torch.arange(COLUMNS) + 0.5) / COLUMNS
)


def windowed_loss(cells, people, weights, earlier):
    """Find each view's partner from the whole face, and from small random windows of it.

    The windows force every part of the face to tell people apart on its own, which holds up
    on new people far better than one embedding of the whole that can memorise a thousand.
    """
    count = len(cells)
    keys = torch.cat([cells, earlier[0]])
    partner = torch.arange(count).roll(count // 2)
    ignored = people[:, None] == torch.cat([people, earlier[1]])
    ignored[torch.arange(count), partner] = False
    total = 0
    for share in WINDOWS:
        distance = torch.cdist(torch.rand(count, 2) * 0.7 + 0.15, PLACES)
        window = (distance <= distance.quantile(share, dim=1, keepdim=True)).float()
        queries = functional.normalize((cells * window[:, None]).flatten(1))
        cosines = queries @ keys.flatten(1).T / (window @ keys.square().sum(1).T).sqrt()
        logits = (cosines / TEMPERATURE).masked_fill(ignored, -1e4)
        total += functional.cross_entropy(logits, partner, reduction="none") @ weights
    return total / weights.sum() / len(WINDOWS)


def embed(model, crops):
    """Both heads' cells, flattened, for any number of aligned crops."""
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
        parts = [model(as_batch(crops[start : start + 64])) for start in range(0, len(crops), 64)]
    return [torch.cat(head).flatten(1).numpy() for head in zip(*parts, strict=True)]


def validate(model, crops):
    held = np.flatnonzero(crops.held_out)
    identity, drawn = embed(model, crops.pixels[held])[0], crops.is_sketch[held]
    identity -= identity[~drawn].mean(0)
    identity /= np.linalg.norm(identity, axis=1, keepdims=True)
    scores = identity @ identity[~drawn].T
    return "  ".join(
        f"{name} {summary(mate_ranks(crops, scores[rows], held[rows], held[~drawn]))}"
        for name, rows in (("sketches", drawn), ("photos", ~drawn))
    )


def main():
    arguments = parser(__doc__)
    arguments.add_argument("trunk", choices=SCHEDULES)
    options = arguments.parse_args()
    steps, early_rate, rate = SCHEDULES[options.trunk]
    torch.manual_seed(steps)
    crops = load_crops(options.data, options.work).only("lfw", "other_photo", "cuhk")
    pairs, model = (
        Pairs(crops, np.random.default_rng(steps), varied=options.trunk == "brief"),
        Trunk().start_from_imagenet(),
    )
    earlier = [(torch.zeros(0, DEPTH, CELLS), torch.zeros(0))] * 2  # the last batch, as negatives

    def loss():
        images, people, same = pairs.batch()
        heads, total = model(images), 0
        with torch.autocast("cpu", enabled=False):
            for head, (weights, share) in enumerate(((1 - 0.7 * same, 1), (same.float(), 0.5))):
                total += share * windowed_loss(heads[head], people, weights, earlier[head])
                earlier[head] = heads[head].detach(), people
        return total

    new = [*model.identity.parameters(), *model.detail.parameters()]
    early = [weights for layer in model.early for weights in layer.parameters()]
    groups = [
        {"params": early, "lr": early_rate},
        {"params": model.layer3.parameters()},
        {"params": new, "lr": 4e-3},
    ]
    model.keeps_statistics = early_rate < rate
    fit(
        model,
        loss,
        steps=steps,
        rate=rate,
        decay=0.1,
        groups=groups,
        report=lambda: validate(model, crops),
    )
    torch.save(model.state_dict(), options.work / f"{options.trunk}.pt")


if __name__ == "__main__":
    main()
