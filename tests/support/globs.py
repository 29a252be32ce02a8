"""The overlap of a single pair. The product always compares many with many."""

from repotector.intent.overlap import overlapping
from repotector.intent.zones import meeting


def overlap(one, other):
    return bool(overlapping([one], [other]))


def zones_overlap(one, other):
    return bool(meeting([one], [other]))
