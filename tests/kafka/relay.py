"""Stands between a client and the broker, so that a test can act at one step of the protocol."""

import socket
import struct
import threading
from contextlib import suppress

# Kafka's numbers for the requests of a transaction, in their order.
ADD_PARTITIONS, PRODUCE, ADD_OFFSETS, COMMIT_OFFSETS, END_TRANSACTION = 24, 0, 25, 28, 26
ASKED, ANSWERED = "asked", "answered"


def frames(connection):
    with connection.makefile("rb") as stream:
        while len(head := stream.read(4)) == 4:
            yield head + stream.read(struct.unpack(">i", head)[0])


class Trap:
    """Springs once: at this step of a transaction that has messages, before it is passed on.

    If `action` returns true, the request or answer goes on. Otherwise its connection is cut.
    """

    def __init__(self, request, phase, action):
        self.step = (request, phase)
        self.action = action
        self.has_seen_messages = False
        self.spring = threading.Lock()
        self.has_sprung = False

    def lets_pass(self, request, phase):
        self.has_seen_messages |= request in (ADD_PARTITIONS, PRODUCE)
        if (request, phase) != self.step or not self.has_seen_messages:
            return True
        if not self.spring.acquire(blocking=False):
            return True
        passes = self.action()
        self.has_sprung = True
        return passes


class Relay:
    def __init__(self):
        self.server = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.server.getsockname()[1]}"
        self.trap = None

    def serve(self, port):
        threading.Thread(target=self.accept, args=(port,), daemon=True).start()

    def set_trap(self, request, phase, action):
        self.trap = Trap(request, phase, action)
        return self.trap

    def accept(self, port):
        while True:
            client, _ = self.server.accept()
            try:
                broker = socket.create_connection(("127.0.0.1", port))
            except OSError:
                client.close()
                continue
            requests = {}
            for way in ((client, broker, ASKED), (broker, client, ANSWERED)):
                threading.Thread(target=self.pump, args=(*way, requests), daemon=True).start()

    def pump(self, source, target, phase, requests):
        with suppress(OSError, struct.error):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for frame in frames(source):
                if phase == ASKED:
                    request, _, number = struct.unpack_from(">hhi", frame, 4)
                    requests[number] = request
                else:
                    request = requests.pop(struct.unpack_from(">i", frame, 4)[0])
                trap = self.trap
                if trap is not None and not trap.lets_pass(request, phase):
                    break
                target.sendall(frame)
        for end in (source, target):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        source.close()
