"""A program that listens on some ports inside a sandbox's network, and hands the sockets out.

Its arguments are a process in the sandbox, the descriptor of a Unix socket, and the ports. It is a process of its own,
since one with threads cannot enter a user namespace, and none can leave one again.
"""

import ctypes
import fcntl
import os
import socket
import sys

_NS_GET_USERNS = 0xB701


def _enter(namespace: int) -> None:
    if ctypes.CDLL(None, use_errno=True).setns(namespace, 0):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _listen(process: int, channel: socket.socket, ports: list[int]) -> None:
    network = os.open(f"/proc/{process}/ns/net", os.O_RDONLY)
    owner = fcntl.ioctl(network, _NS_GET_USERNS)
    if not os.path.samestat(os.fstat(owner), os.stat("/proc/self/ns/user")):
        _enter(owner)
    _enter(network)
    has_ipv6 = socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if has_ipv6 else socket.AF_INET
    listeners = [socket.create_server(("", port), family=family, dualstack_ipv6=has_ipv6) for port in ports]
    socket.send_fds(channel, [b"."], [each.fileno() for each in listeners])


if __name__ == "__main__":
    process, descriptor, *ports = map(int, sys.argv[1:])
    _listen(process, socket.socket(fileno=descriptor), ports)
