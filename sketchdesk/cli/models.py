"""`train` and `models`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sketchdesk.cli.context import SOME_SKIPPED, Commands, Context, add_person_from

if TYPE_CHECKING:
    from sketchdesk.services.models.training import Training


def register(commands: Commands) -> None:
    parser = commands.add(
        "train", train, "learn from identified cases, and from PAIRS/photos and PAIRS/sketches"
    )
    parser.add_argument("pairs", type=Path, nargs="?", metavar="PAIRS")
    parser.add_argument("--no-cases", action="store_true", help="leave the identified cases out")
    add_person_from(parser, default=None)
    parser.add_argument(
        "--dry-run", action="store_true", help="show the gain, but do not adopt the model"
    )

    models = commands.group("models", list_models, "list, download and add models")
    models.add("list", list_models, "list the models")
    for name, metavar, summary in (
        (
            "add",
            "SOURCE",
            "add a network: dlib's .dat or .dat.bz2, a manifest, or a folder",
        ),
        ("download", "PRESET", "download a preset, such as sface, and add it"),
    ):
        parser = models.add(name, add, summary)
        parser.add_argument("source", metavar=metavar)
        parser.add_argument("--preset", help="describe an ONNX file with this preset's manifest")
    models.add("remove", remove, "remove an added network").add_argument("name", metavar="NAME")
    models.add("use", use, "switch to an earlier trained model").add_argument(
        "key", type=int, metavar="NUMBER", help="0 for none"
    )
    models.add("calibrate", calibrate, "weigh the added networks again on today's gallery")


def _training_json(training: "Training") -> dict[str, Any]:
    used_by = ["mcca", "auto"] if training.weight else ["mcca"]
    return {**vars(training), "used_by": used_by, "recommended": training.recommended}


def _training_lines(training: "Training") -> Iterator[str]:
    title = f"Trained model {training.key}" if training.key else "Not adopted"
    state = " (in use)" if training.active else ""
    yield f"{title}: {training.pairs} pairs of {training.people} people{state}"
    if validation := training.validation:
        for name, gain in (("Best", validation.best), ("MCCA", validation.mcca)):
            if gain:
                rates = f"{gain.before:.1%} untrained, {gain.after:.1%} trained"
                people = gain.people or validation.gallery_people
                yield f"    {name}: first place {rates}, among {people:,} people"
        yield "    Measured on people who were kept out of the training."
    yield f"    {training.verdict}"


def train(context: Context) -> int:
    args, workspace = context.args, context.workspace(create=bool(context.args.pairs))
    trial = workspace.trainings.trial(
        args.pairs, cases=not args.no_cases, person_from=args.person_from, progress=context.progress
    )
    training = (
        trial.training if args.dry_run else workspace.trainings.adopt(trial, context.progress)
    )
    unpaired = trial.solved.unpaired
    lines = [
        *_training_lines(training),
        *(f"not used: {one.path}: {one.reason}" for one in unpaired),
    ]
    if training.active and training.validation and not training.recommended:
        lines.append("To go back to no training: sketchdesk models use 0")
    context.show({**_training_json(training), "unpaired": unpaired}, lines)
    return SOME_SKIPPED if unpaired else 0


def list_models(context: Context) -> None:
    from sketchdesk.services.models.network_files import presets

    workspace = context.workspace(create=True)
    added = [
        replace(one, calibration=one.calibration and replace(one.calibration, sketch_shift=()))
        for one in workspace.models.all()
    ]
    trained = workspace.trainings.all()
    lines = [f"Built in: {workspace.builtin_model}"]
    lines += [f"Added: {one.manifest.name}: {one.status}" for one in added]
    lines += [line for one in trained for line in _training_lines(one)]
    lines += [f"Preset: {name} ({one.hub or one.file})" for name, one in presets().items()]
    context.show(
        {
            "builtin": workspace.builtin_model,
            "added": added,
            "trained": [*map(_training_json, trained)],
            "presets": presets(),
        },
        lines,
    )


def add(context: Context) -> None:
    args, workspace = context.args, context.workspace(create=True)
    workspace.models.add(args.source, preset=args.preset, progress=context.progress)
    list_models(context)


def remove(context: Context) -> None:
    context.workspace().models.remove(context.args.name)
    list_models(context)


def use(context: Context) -> None:
    context.workspace().trainings.use(context.args.key or None)
    list_models(context)


def calibrate(context: Context) -> None:
    context.workspace().maintain(context.progress, recalibrate=True)
    list_models(context)
