"""Compares a converted log with what opendis reads in it: compare_log.py LOG CSV."""

import csv
import itertools
import math
import struct
import sys
from pathlib import Path

from common import apart, numbers, xyz
from opendis.PduFactory import createPdu
from opendis.RangeCoordinates import GPS


def lines(path):
    return [it for it in Path(path).read_text().splitlines() if not it.startswith("#")]


def states(path):
    """Each Entity State with its time of arrival. opendis reads no bundles."""
    for line in lines(path):
        clock, rest = (
            bytes(int(word) % 256 for word in part.strip("[]").split(","))
            for part in line.split("],[")
        )
        while rest:
            length = struct.unpack_from(">H", rest, 8)[0]
            if rest[2] == 1:
                yield int.from_bytes(clock, "big") / 1e9, createPdu(rest[:length])
            rest = rest[length:]


tracks = {}
for row in csv.DictReader(lines(sys.argv[2])):
    lat, lon, alt, time, heading = (
        float(row[key]) for key in ("lat", "lon", "alt", "time", "heading")
    )
    point = GPS().lla2ecef((lat, lon, alt))
    tracks.setdefault(row["identifier"], []).append((time, point, lat, lon, heading))

misses = []
for arrival, state in states(sys.argv[1]):
    track = tracks[".".join(map(str, numbers(state.entityID)))]
    near = [row for row in track if abs(row[0] - arrival) < 0.5]
    misses.append(min(math.dist(row[1], xyz(state.entityLocation)) for row in near))

turns = []
for track in tracks.values():
    for before, after in itertools.pairwise(track):
        if math.dist(before[1], after[1]) > after[0] - before[0]:
            east = (after[3] - before[3]) * math.cos(math.radians(before[2]))
            travel = math.degrees(math.atan2(east, after[2] - before[2]))
            turn = (after[4] - before[4] + 180) % 360 - 180
            turns.append(apart(travel, before[4] + turn / 2))

print(
    f"{len(misses)} states, at most {max(misses):.1e} m off; "
    f"{len(turns)} steps, headings at most {max(turns):.1f} deg off the travel"
)
assert len(misses) > 90 and max(misses) < 0.01
assert len(turns) > 100 and max(turns) < 5
