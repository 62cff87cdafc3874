"""Expunging a person, the receipts, and releasing a held-back id."""

import sys
from pathlib import Path

from sketchdesk.cli.context import FAILED, Commands, Context, UsageError


def register(commands: Commands) -> None:
    parser = commands.add("expunge", expunge, "remove a person for good")
    parser.add_argument("person", metavar="PERSON")
    parser.add_argument(
        "--reason", required=True, metavar="TEXT", help="such as the court order's number"
    )
    parser.add_argument(
        "--yes", action="store_true", help="ask nothing; without it, what will go is shown first"
    )
    parser.add_argument(
        "--doubtful-too", action="store_true", help="also remove every doubtful mention in text"
    )
    parser.add_argument("--receipt", type=Path, metavar="FILE", help="also save the receipt")
    parser = commands.add("receipts", receipts, "show or save the receipts of expungements")
    parser.add_argument("--save", type=Path, metavar="FILE", help="as JSON Lines, or .txt")
    parser = commands.add("release", release, "let an expunged id or folder be imported again")
    parser.add_argument("person", metavar="PERSON")
    parser.add_argument("--reason", required=True, metavar="TEXT")


def expunge(context: Context) -> int:
    args, workspace = context.args, context.workspace()
    expungement, chosen = workspace.expungement, []
    if args.receipt:
        expungement.check_receipt_place(args.receipt)
    if args.doubtful_too or not args.yes:
        erasure = expungement.preview(args.person)
        chosen = list(erasure.doubtful)
    if not args.yes:
        for line in ("This would be erased.", *erasure.in_words()):
            context.say(line)
        if not sys.stdin.isatty():
            for one in chosen:
                context.say(f"Doubtful: {one.in_words()}")
            raise UsageError("an expungement cannot be undone: add --yes to go ahead")
        if not args.doubtful_too:
            chosen = [one for one in chosen if _agrees(context, f"Remove too? {one.in_words()}")]
        if not _agrees(context, f"Expunge {args.person}? This cannot be undone."):
            context.say("Nothing was erased.")
            return FAILED
    receipt = workspace.expungement.expunge(args.person, args.reason, chosen)
    context.show(receipt, receipt.in_words())
    if args.receipt:
        expungement.save_receipts([receipt], args.receipt)
    return FAILED if receipt.unfinished else 0


def _agrees(context: Context, question: str) -> bool:
    context.say(f"{question} [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def receipts(context: Context) -> None:
    expungement = context.workspace().expungement
    found = expungement.receipts()
    if context.args.save:
        expungement.save_receipts(found, context.args.save)
    lines = [line for one in found for line in (*one.in_words(), "")]
    context.show({"receipts": found}, lines or "Nobody has been expunged.")


def release(context: Context) -> None:
    context.workspace().expungement.release(context.args.person, context.args.reason)
    context.show({"released": context.args.person}, "The id can be imported again.")
