"""`--visit`, for the commands that act for one."""

from __future__ import annotations

from argparse import ArgumentParser


def add_visit_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--visit",
        metavar="ID",
        help="from the handshake (default: $REPOTECTOR_VISIT, or the one opened here by command)",
    )
