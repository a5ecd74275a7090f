"""What the scripts share. All encoding and geodesy is that of opendis."""

import io
import math

from opendis.DataOutputStream import DataOutputStream
from opendis.RangeCoordinates import GPS

GUARD = (59.9, 10.7, 120.0)


def encoded(pdu):
    # opendis loses the type of a new PDU, and cannot write its default status.
    pdu.pduType, pdu.protocolFamily = type(pdu).pduType, type(pdu).protocolFamily
    pdu.pduStatus = 0
    stream = io.BytesIO()
    pdu.serialize(DataOutputStream(stream))
    return stream.getvalue()


def numbers(identifier):
    return (identifier.siteID, identifier.applicationID, identifier.entityID)


def xyz(vector):
    return (vector.x, vector.y, vector.z)


def place(north, east):
    """The earth-centered point so many meters from the guard."""
    lat, lon, alt = GUARD
    lat += north / 111_400
    lon += east / (111_600 * math.cos(math.radians(lat)))
    return GPS().lla2ecef((lat, lon, alt))


def attitude(state):
    """The degrees of roll, pitch and heading of an Entity State."""
    angles = state.entityOrientation
    result = GPS().ecef2llarpy(*xyz(state.entityLocation), angles.psi, angles.theta, angles.phi)
    return [math.degrees(angle) for angle in result[3:]]


def apart(one, other):
    """The degrees between two headings."""
    return abs((one - other + 180) % 360 - 180)


def damage(state):
    return state.entityAppearance >> 3 & 3


def is_prone(state):
    return state.entityAppearance >> 16 & 15 == 5
