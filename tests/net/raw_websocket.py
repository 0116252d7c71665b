"""As much of a WebSocket client as it takes to break the rules of our own server, on loopback."""
import socket
import struct
import subprocess
from pathlib import Path

from relay import LOOPBACK


def make_certificate(folder: Path, name: str, host: str = f"DNS:localhost,IP:{LOOPBACK}") -> tuple[Path, Path]:
    """A self-signed certificate and its key."""
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test -addext".split()
    subprocess.run(
        ["openssl", *words, f"subjectAltName={host}", "-out", certificate, "-keyout", key],
        check=True,
        capture_output=True,
    )
    return certificate, key


class RawSocket:
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection((LOOPBACK, port), timeout=60)

    def upgrade(self, *headers: str) -> str:
        """Returns the head of the answer, which is empty if the server hung up."""
        lines = ["GET / HTTP/1.1", "Host: localhost", "Upgrade: websocket", "Connection: Upgrade"]
        lines += ["Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: " + "A" * 22 + "==", *headers, "", ""]
        self.socket.sendall("\r\n".join(lines).encode())
        return self._receive().decode()

    def send_frame(self, payload: bytes, opcode: int = 2, claimed_size: int | None = None) -> None:
        size = len(payload) if claimed_size is None else claimed_size
        length = bytes([0x80 | size]) if size < 126 else struct.pack("!BQ", 0xFF, size)
        self.socket.sendall(bytes([0x80 | opcode]) + length + bytes(4) + payload)

    def rest(self) -> bytes:
        """All that comes until the server hangs up."""
        return b"".join(iter(self._receive, b""))

    def _receive(self) -> bytes:
        try:
            return self.socket.recv(65536)
        except ConnectionResetError:
            return b""
