"""Checks the guard's PDUs in a capture of a fight: decode.py CAPTURE VERSION."""

import math
import struct
import sys
from pathlib import Path

from common import apart, attitude, damage, is_prone, numbers, place, xyz
from opendis.PduFactory import createPdu

GUARD_ID, RAIDER_ID = (1, 4800, 1), (7, 7, 1)
HEADERS = 14 + 20 + 8

rest = Path(sys.argv[1]).read_bytes()[24:]
ours = {}
while rest:
    end = 16 + struct.unpack_from("<I", rest, 8)[0]
    datagram, rest = rest[16 + HEADERS : end], rest[end:]
    if struct.unpack_from(">HH", datagram, 12) == GUARD_ID[:2]:
        pdu = createPdu(datagram)
        assert (pdu.protocolVersion, pdu.exerciseID) == (int(sys.argv[2]), 1)
        assert pdu.length == len(datagram)
        ours.setdefault(type(pdu).__name__, []).append(pdu)

first, last = ours["EntityStatePdu"][0], ours["EntityStatePdu"][-1]
assert numbers(first.entityID) == GUARD_ID and first.forceId == 1
assert first.marking.charactersString() == "guard"
assert list(vars(first.entityType).values()) == [3, 1, 163, 1, 2, 3, 4]
assert math.dist(xyz(first.entityLocation), place(0, 0)) < 0.01
roll, pitch, heading = attitude(first)
assert max(apart(roll, 0), apart(pitch, 0), apart(heading, 90)) < 0.01
assert (damage(first), is_prone(first)) == (0, False)
assert (damage(last), is_prone(last)) == (2, True)

fire = ours["FirePdu"][0]
assert numbers(fire.firingEntityID) == GUARD_ID
assert numbers(fire.targetEntityID) == RAIDER_ID
assert fire.descriptor.munitionType.entityKind == 2 and abs(fire.range - 30) < 3
hit = next(pdu for pdu in ours["DetonationPdu"] if pdu.detonationResult == 1)
assert numbers(hit.targetEntityID) == RAIDER_ID
assert math.dist(xyz(hit.location), place(0, 30)) < 1.5
assert hit.eventID.eventNumber in [pdu.eventID.eventNumber for pdu in ours["FirePdu"]]
answer = ours["AcknowledgePdu"][0]
assert (answer.acknowledgeFlag, answer.responseFlag, answer.requestID) == (4, 1, 1)
