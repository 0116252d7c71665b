"""A bad network on loopback: it passes UDP between clients and one server, with loss, delay and reordering."""
import heapq
import itertools
import random
import select
import socket
import threading
import time

Address = tuple[str, int]
LOOPBACK = "127.0.0.1"


def open_socket() -> socket.socket:
    opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    opened.bind((LOOPBACK, 0))
    return opened


class Relay:
    """Each datagram, in each direction, is lost with chance `loss` or takes `delay` plus up to `jitter` seconds."""

    def __init__(self, server_port: int, loss: float, delay: float, jitter: float) -> None:
        self.lost = 0
        self.reordered = 0
        self.overheard = bytearray()
        self._server = (LOOPBACK, server_port)
        self._loss, self._delay, self._jitter = loss, delay, jitter
        self._random = random.Random(1)
        self._front = open_socket()
        self.port: int = self._front.getsockname()[1]
        self._backs: dict[Address, socket.socket] = {}
        self._flying: list[tuple[float, int, socket.socket, bytes, Address]] = []
        self._latest: dict[tuple[socket.socket, Address], float] = {}
        self._numbers = itertools.count()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()
        for each in [self._front, *self._backs.values()]:
            each.close()

    def _run(self) -> None:
        while not self._stopping.is_set():
            for ready in select.select([self._front, *self._backs.values()], [], [], 0.003)[0]:
                self._take(ready)
            while self._flying and self._flying[0][0] <= time.monotonic():
                _, _, way_out, data, target = heapq.heappop(self._flying)
                way_out.sendto(data, target)

    def _take(self, ready: socket.socket) -> None:
        try:
            data, source = ready.recvfrom(65536)
        except ConnectionResetError:  # Windows reports a killed receiver here.
            return
        self.overheard += data
        if ready is self._front:
            if source not in self._backs:
                self._backs[source] = open_socket()
            way_out, target = self._backs[source], self._server
        else:
            way_out, target = self._front, next(client for client, back in self._backs.items() if back is ready)
        if self._random.random() < self._loss:
            self.lost += 1
            return
        due = time.monotonic() + self._delay + self._random.random() * self._jitter
        self.reordered += due < self._latest.get((way_out, target), 0)
        self._latest[way_out, target] = due
        heapq.heappush(self._flying, (due, next(self._numbers), way_out, data, target))
