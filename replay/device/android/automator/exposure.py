"""Whether the phone's network can reach the on-device server, which runs shell commands for anyone who asks."""

import re
from collections.abc import Iterator
from ipaddress import IPv4Address, IPv6Address, ip_address

from replay.base.errors import DeviceError
from replay.device.adb.link import Link

PORT = 9008


class OpenServer(DeviceError):
    """The server listens on more than loopback."""

    fix = (
        "Take the phone off its networks or, if you trust everyone on them, set `allow_open_server = true` "
        "under [tool.android-replay]"
    )


def server_addresses(link: Link) -> list[IPv4Address | IPv6Address]:
    """Where the server listens; empty if the phone does not tell."""
    sockets = link.run_once(["cat", "/proc/net/tcp6", "/proc/net/tcp"]).text
    return [_address(row[1]) for row in listening_rows(sockets)]


def listening_rows(sockets: str) -> Iterator[re.Match[str]]:
    """The server's rows in the kernel's table, up to their state."""
    return re.finditer(rf"(?m)^ *\d+: ([0-9A-F]{{32}}|[0-9A-F]{{8}}):{PORT:04X} 0+:0000 0A\b", sockets)


def has_network(link: Link) -> bool:
    """True unless the phone lists its addresses and none leads outside."""
    interfaces = set(re.findall(r"(?m)^\d+: (\S+) +inet", link.run_once(["ip", "-o", "addr"]).text))
    return not interfaces or bool(interfaces - {"lo", "dummy0"})


def _address(digits: str) -> IPv4Address | IPv6Address:
    """An address from /proc/net/tcp, which prints words of four bytes, each with its last byte first."""
    address = ip_address(b"".join(bytes.fromhex(word)[::-1] for word in re.findall(".{8}", digits)))
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address
