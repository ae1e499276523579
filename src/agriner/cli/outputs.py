"""Where a command may write."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import typer

from agriner.errors import UsageError


def output_option(suffixes: str, view: str) -> Any:
    """The `-o` of a command that prints its results without one."""
    help = f"A {suffixes} file. Default: {view} on a terminal, JSON Lines in a pipe."
    return typer.Option("--output", "-o", metavar="OUT", help=help)


def check_output(
    output: Path | None,
    inputs: Iterable[Path | None] | None,
    suffixes: Sequence[str] = (),
    is_own: Callable[[Path], bool] | None = None,
) -> Path | None:
    """Refuse an output of the wrong kind, or one that would overwrite an input.

    A file in an input folder may be replaced if `is_own` knows it for the command's earlier result.
    It is then returned, to be left out of the inputs.
    """
    if output is None:
        return None
    if suffixes and output.suffix.lower() not in suffixes:
        raise UsageError(f"{output}: the output's name must end in {', '.join(suffixes)}.")
    if output.is_dir():
        raise UsageError(f"{output} is a folder. Give the output a file name.")
    if not output.exists():
        return None
    taken = UsageError(f"{output} is an input, and is not overwritten. Choose another name.")
    earlier = None
    for path in filter(Path.exists, filter(None, inputs or ())):
        if path.samefile(output):
            raise taken
        if any(map(path.samefile, output.resolve().parents)):
            if not (is_own and is_own(output)):
                raise UsageError(
                    f"{output} is in the input folder {path}, and is not overwritten. "
                    "Write outside that folder, or delete the file if it is an earlier result."
                )
            earlier = output
    with suppress(OSError, ValueError):
        if os.path.samestat(output.stat(), os.fstat(sys.stdin.fileno())):
            raise taken
    return earlier
