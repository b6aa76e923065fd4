"""An emulated Pico behind a serial port, for real mpremote to talk to."""

import contextlib
import os
import select
import threading
import tty

SLICE_SECONDS = 0.002


@contextlib.contextmanager
def plugged_in(pico):
    """Yields the port's name. The port goes away if the Pico loses power."""
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    done = threading.Event()

    def serve():
        sent = len(pico.output)
        while pico.powered and not done.is_set():
            if select.select([ours], [], [], 0)[0]:
                pico.type(os.read(ours, 4096))
            pico.run(SLICE_SECONDS)
            if len(pico.output) > sent:
                sent += os.write(ours, pico.output[sent:])
            else:
                select.select([ours], [], [], 0.0005)
        os.close(ours)

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield os.ttyname(theirs)
    finally:
        done.set()
        thread.join()
        os.close(theirs)
