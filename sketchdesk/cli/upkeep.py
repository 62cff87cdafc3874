"""The administrator's commands."""

import argparse
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

import sketchdesk
from sketchdesk.cli.context import FAILED, Commands, Context, table
from sketchdesk.core.cases.case import Policy

if TYPE_CHECKING:
    from sketchdesk.services.admin.verification import Verification


def register(commands: Commands) -> None:
    commands.add("verify", verify, "check the workspace, and rebuild what can be rebuilt")
    commands.add("backup", backup, "save the workspace to one file").add_argument(
        "file", type=Path, metavar="FILE"
    )
    parser = commands.add(
        "restore", restore, "restore a backup into an empty folder, named by --workspace"
    )
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--expungements", action="append", default=[], type=Path, metavar="PATH",
        help="the current workspace, or receipts, if the backup comes from another place",
    )  # fmt: skip
    parser.add_argument(
        "--none-since", action="store_true",
        help="with neither of those: confirm that nobody was expunged since the backup",
    )  # fmt: skip
    parser = commands.add("audit", audit, "show or export the audit log")
    parser.add_argument("--find", default="", metavar="TEXT")
    parser.add_argument("--last", type=int, default=50, metavar="N")
    parser.add_argument("--export", type=Path, metavar="FILE", help="save all of it as CSV")
    parser = commands.add("policy", policy, "show or set the workspace's policy")
    for field in fields(Policy):
        parser.add_argument(
            f"--{field.name.replace('_', '-')}", action=argparse.BooleanOptionalAction
        )
    commands.add("doctor", doctor, "run a self-test, and print versions and models")


def _show_verification(context: Context, found: "Verification", **more: object) -> int:
    lines = [
        *(f"problem: {one}" for one in found.problems),
        *(f"repaired: {one}" for one in found.repaired),
    ]
    lines.append(
        "The workspace is sound."
        if found.ok
        else "The workspace has problems that could not be repaired."
    )
    lines.append(f"Audit log: {found.audit_entries:,} entries, ending in {found.audit_head}")
    context.show({"ok": found.ok, **vars(found), **more}, lines)
    return 0 if found.ok else FAILED


def verify(context: Context) -> int:
    return _show_verification(context, context.workspace().verify(context.progress))


def backup(context: Context) -> None:
    linked = context.workspace().backup(context.args.file, context.progress)
    context.show(
        {"file": context.args.file, "linked_not_included": linked}, f"Saved {context.args.file}."
    )
    if linked:
        context.say(f"The originals of {linked:,} linked photos are outside the backup.")


def restore(context: Context) -> int:
    args = context.args
    done = sketchdesk.Workspace.restore(
        args.file,
        args.workspace,
        expungements=args.expungements,
        none_since=args.none_since,
        progress=context.progress,
    )
    context.say(done.in_words())
    return _show_verification(
        context, done.verification, expungements_applied=done.expungements_applied
    )


def audit(context: Context) -> None:
    args, workspace = context.args, context.workspace()
    if args.export:
        workspace.exports.audit_log(args.export)
        context.show({"file": args.export}, f"Saved {args.export}.")
        return
    entries = workspace.audit(args.find, limit=args.last)[::-1]
    rows = ((one.number, one.time, one.user, one.action, one.text or "(erased)") for one in entries)
    context.show({"entries": entries}, table(("entry", "time", "user", "action", "text"), rows))


def policy(context: Context) -> None:
    given = {
        field.name: value
        for field in fields(Policy)
        if (value := getattr(context.args, field.name)) is not None
    }
    workspace = context.workspace(create=bool(given))
    if given:
        workspace.policy = replace(workspace.policy, **given)
    current = workspace.policy
    context.show(
        current,
        [
            f"{name.replace('_', ' ')}: {'yes' if on else 'no'}"
            for name, on in vars(current).items()
        ],
    )


def doctor(context: Context) -> int:
    from sketchdesk.services.doctor import examine_installation

    report = examine_installation(context.args.workspace)
    lines = [
        f"{name}: {value}" for name, value in (*report.versions.items(), *report.models.items())
    ]
    lines += [f"{name}: {fault or 'ok'}" for name, fault in report.checks.items()]
    context.show({"ok": report.ok, **vars(report)}, lines)
    return 0 if report.ok else FAILED
