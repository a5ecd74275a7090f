"""Walks up to the guard, fires on it and kills it: attack.py PORT.

Like most scripts, it leaves lengths, timestamps and the exercise at their defaults.
"""

import socket
import sys
import time

from common import apart, attitude, damage, encoded, is_prone, place
from opendis import dis7
from opendis.PduFactory import createPdu

ATTACKER = dis7.EntityID(42, 1, 1)
ENTITY_IMPACT, NEAR_MISS, TERMINATION, DESTROYED = 1, 2, 2, 3

link = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
link.connect(("127.0.0.1", int(sys.argv[1])))
link.settimeout(0.05)
distance = 80.0


def stay(until, what, pace=0.0):
    """Reports from the north-east, closing in at a pace, until the guard is as wanted."""
    global distance
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        distance = max(distance - pace, 10)
        state = dis7.EntityStatePdu(entityID=ATTACKER, forceId=2)
        state.entityType = dis7.EntityType(3, 1, 222, 1)
        state.entityLocation = here()
        state.entityAppearance = state.capabilities = 0
        state.marking.setString("attacker")
        link.send(encoded(state))
        try:
            pdu = createPdu(link.recv(8192))
        except TimeoutError:
            continue
        if isinstance(pdu, dis7.EntityStatePdu) and until(pdu):
            return pdu
    sys.exit(f"the guard never {what}")


def here():
    return dis7.Vector3Double(*place(distance * 0.8, distance * 0.6))


def shoot(guard, result):
    fire = dis7.FirePdu(location=here())
    detonation = dis7.DetonationPdu(location=guard.entityLocation, detonationResult=result)
    for pdu in (fire, detonation):
        pdu.firingEntityID, pdu.targetEntityID = ATTACKER, guard.entityID
        pdu.descriptor.munitionType = dis7.EntityType(2, 8, 222, 2, 1)
        link.send(encoded(pdu))


guard = stay(lambda it: True, "showed")
assert apart(attitude(guard)[2], 90) < 0.1 and not is_prone(guard)
stay(lambda it: apart(attitude(it)[2], 36.9) < 2, "turned to us", pace=2.0)
assert distance <= 40, "it reacted too soon"
shoot(guard, NEAR_MISS)
assert damage(stay(is_prone, "went prone")) == 0
shoot(guard, ENTITY_IMPACT)
assert damage(stay(damage, "was wounded")) < DESTROYED
shoot(guard, ENTITY_IMPACT)
stay(lambda it: damage(it) == DESTROYED, "showed as destroyed")
link.send(encoded(dis7.StopFreezePdu(reason=TERMINATION)))
