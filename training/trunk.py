"""Fine-tune the matcher's network with a contrastive loss on photos and sketches."""

from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from sketchdesk.matching.features.cells import CELLS, COLUMNS, DEPTH, ROWS
from training.crops import SOURCES, load_crops, mate_ranks, summary
from training.data import parser
from training.loop import fit
from training.pairs import Pairs, as_batch
from training.trunk_model import Trunk


@dataclass(frozen=True)
class Schedule:
    steps: int
    rates: tuple[float, float, float]
    """Up to layer1, of layer2 and of layer3."""
    pairs: tuple[int, int, int] = (7, 25, 16)
    """In a batch: with a real sketch, with another day's photo, and with a generated sketch."""
    sources: tuple[str, ...] = ("lfw", "other_photo", "cuhk")
    after: str | None = None


# Long training knows people best, and `further` goes on from it with every set. Brief training
# keeps ImageNet's early layers nearly as they are, which hold up best on an unseen artist.
SCHEDULES = {
    "long": Schedule(2400, (2e-3, 2e-3, 2e-3)),
    "further": Schedule(560, (0, 6e-4, 1e-3), (16, 26, 6), SOURCES, after="long"),
    "brief": Schedule(500, (5e-5, 5e-5, 1.5e-3)),
}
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
    with torch.no_grad():
        parts = [model(as_batch(crops[start : start + 64])) for start in range(0, len(crops), 64)]
    return [torch.cat(head).flatten(1).numpy() for head in zip(*parts, strict=True)]


def validate(model, crops):
    held = np.flatnonzero(crops.held_out & (crops.source != "lfw"))
    identity, drawn = embed(model, crops.pixels[held])[0], crops.is_sketch[held]
    identity -= identity[~drawn].mean(0)
    identity /= np.linalg.norm(identity, axis=1, keepdims=True)
    scores = identity[drawn] @ identity[~drawn].T
    return summary(mate_ranks(crops, scores, held[drawn], held[~drawn]))


def main():
    arguments = parser(__doc__)
    arguments.add_argument("trunk", choices=SCHEDULES)
    options = arguments.parse_args()
    schedule, model = SCHEDULES[options.trunk], Trunk()
    torch.manual_seed(schedule.steps)
    crops = load_crops(options.data, options.work).only(*schedule.sources)
    rng, witnessed = np.random.default_rng(schedule.steps), 0.7 if schedule.after else 0
    pairs = Pairs(crops, rng, varied=options.trunk != "long", witnessed=witnessed)
    if schedule.after:
        model.load_state_dict(torch.load(options.work / f"{schedule.after}.pt"))
    else:
        model.start_from_imagenet()
    earlier = [(torch.zeros(0, DEPTH, CELLS), torch.zeros(0))] * 2  # the last batch, as negatives

    def loss():
        images, people, same = pairs.batch(*schedule.pairs)
        heads, total = model(images), 0
        for head, (weights, share) in enumerate(((1 - 0.7 * same, 1), (same.float(), 0.5))):
            total += share * windowed_loss(heads[head], people, weights, earlier[head])
            earlier[head] = heads[head].detach(), people
        return total

    stages = (model.conv1, model.bn1, model.layer1), (model.layer2,), (model.layer3,)
    groups = [{"params": [*model.identity.parameters(), *model.detail.parameters()], "lr": 4e-3}]
    for layers, rate in zip(stages, schedule.rates, strict=True):
        stage = torch.nn.ModuleList(layers).requires_grad_(rate > 0)
        groups += [{"params": stage.parameters(), "lr": rate}] if rate else []
        model.settled += layers if rate < 1e-4 else ()
    fit(model, loss, steps=schedule.steps, rate=4e-3, decay=0.1, groups=groups)
    torch.save(model.state_dict(), options.work / f"{options.trunk}.pt")
    print(validate(model, crops))


if __name__ == "__main__":
    main()
