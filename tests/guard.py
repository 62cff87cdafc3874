"""Stop a process's network calls before the system sees them."""

import sys

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def block_network(*, allow_loopback):
    """For good: an audit hook cannot be removed. Returns the list that refused calls go to."""
    refused = []

    def hook(event, arguments):
        if event in ("socket.connect", "socket.bind", "socket.sendto"):
            host = arguments[1][0]
        elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
            host = arguments[0]
        else:
            return
        if not (allow_loopback and host in _LOOPBACK):
            refused.append((event, host))
            raise PermissionError(f"the test blocks {event} to {host}")

    sys.addaudithook(hook)
    return refused
