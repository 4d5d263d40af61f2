"""A worker. It does one piece of work at a time, on its main thread, where VTK is at home."""

import os
import pickle
import signal
import sys
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO

from ocula.errors import OculaError, cause_of
from ocula.progress import listening
from ocula.server.errors import Crashed
from ocula.server.workers.messages import HEAD, Signal, packed


def _receive(stream: BinaryIO, inbox: SimpleQueue[bytes]) -> None:
    """The end of the stream is the end of the server, however it came."""
    while head := stream.read(HEAD):
        inbox.put(stream.read(int.from_bytes(head)))
    os._exit(0)


def _send(stream: BinaryIO, outbox: SimpleQueue[bytes]) -> None:
    """From a thread of its own, so that no interruption can cut a message in two."""
    while True:
        stream.write(outbox.get())
        stream.flush()


def main() -> None:
    inbox, outbox = SimpleQueue[bytes](), SimpleQueue[bytes]()
    # Libraries print, and child processes read: the messages get descriptors of their own.
    Thread(target=_receive, args=(os.fdopen(os.dup(0), "rb"), inbox), daemon=True).start()
    Thread(target=_send, args=(os.fdopen(os.dup(1), "wb"), outbox), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(sys.stderr.fileno(), 1)

    from ocula.server.workers.desk import Desk

    def say(what: Signal, about: object = None) -> None:
        outbox.put(packed((what, about)))

    def interrupt(*_: object) -> None:
        if desk.may_stop:
            raise KeyboardInterrupt

    desk = Desk()
    signal.signal(signal.SIGINT, interrupt)
    say("ready")
    while True:
        message = inbox.get()
        try:
            context, work = pickle.loads(message)
            with listening(lambda event: say("event", event)), desk.working(context):
                say("started")
                result = work(desk)
        except KeyboardInterrupt:
            say("stopped")
        except OculaError as error:
            say("error", (type(error), str(error)))
        except Exception as error:
            say("error", (Crashed, cause_of(error)))
        else:
            say("result", result)


main()
