"""Keeps other users out even if they have come by the secret, as from an address that was pasted somewhere."""

import os
import socket
import struct
import sys
from contextlib import suppress

_SOCK_DIAG, _BY_FAMILY, _REQUEST = 4, 20, 1
"""Linux's numbers for the netlink protocol that describes sockets, its one message, and the flag of a question."""
_ANY, _ROOT = 0xFFFFFFFF, 0
_ANSWER = struct.Struct("=4xH74xI")
"""Of a `nlmsghdr` and an `inet_diag_msg`, the message's type and the socket's user."""


def is_stranger(connection: socket.socket) -> bool:
    """Whether another user made a connection, which only Linux tells.

    Root is no stranger, and has none: it forwards ports for others, and runs the view for them in a container.
    """
    if sys.platform == "linux":
        with suppress(OSError, struct.error), socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _SOCK_DIAG) as kernel:
            kernel.send(_question(connection))
            kind, user = _ANSWER.unpack_from(kernel.recv(4096))
            return kind == _BY_FAMILY and user != os.geteuid() and _ROOT not in (user, os.geteuid())
    return False


def _question(connection: socket.socket) -> bytes:
    """An `inet_diag_req_v2` for the socket whose two ends are this one's, turned round."""
    (far_host, far_port), (host, port) = connection.getpeername(), connection.getsockname()
    ends = struct.pack("!HH16s16s", far_port, port, socket.inet_aton(far_host), socket.inet_aton(host))
    body = struct.pack("=BBxxI36sIII", socket.AF_INET, socket.IPPROTO_TCP, _ANY, ends, 0, _ANY, _ANY)
    return struct.pack("=IHHII", 16 + len(body), _BY_FAMILY, _REQUEST, 0, 0) + body
