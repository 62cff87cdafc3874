"""`--method`. The registry loads the numerical libraries, so it is read only when needed."""

from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import dataclass

from sketchdesk.core.errors import InputError


@dataclass(frozen=True)
class _Methods:
    """Reads the option's value, and lists the choices for the help."""

    evaluating: bool

    def __call__(self, text: str) -> str | list[str]:
        from sketchdesk.matching.methods.registry import METHODS, method_named

        try:
            if not self.evaluating:
                return method_named(text).key
            names = list(METHODS) if text.strip().casefold() == "all" else text.split(",")
            return [method_named(one, baselines=True).key for one in names]
        except InputError as error:
            raise ArgumentTypeError(str(error)) from error

    def __str__(self) -> str:
        from sketchdesk.matching.methods.registry import METHODS, search_methods

        return ", ".join(METHODS if self.evaluating else (one.key for one in search_methods()))


def add_method(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--method", type=_Methods(False), default="auto", metavar="M", help="one of %(type)s"
    )


def add_methods(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--method",
        type=_Methods(True),
        action="extend",
        metavar="M",
        help="all, or any of %(type)s; may be repeated",
    )
