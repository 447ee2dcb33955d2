"""The speech worker: serve.py WHISPER_FOLDER [VOICE=FOLDER ...]

It reads its key from standard input, prints its port once the models are loaded,
and ends when standard input closes, so that it never outlives Settleline.
"""

import gc
import os
import signal
import sys
import threading
from pathlib import Path

from api import Server


def exit_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # After Ctrl-C, calls still need speech while they drain.
    key = sys.stdin.readline().strip()
    threading.Thread(target=exit_with_parent, daemon=True).start()

    # These take seconds to import, during which the parent may already be gone.
    from listen import Listener
    from speak import Speaker

    whisper, *voices = sys.argv[1:]
    folders = dict(voice.split("=", 1) for voice in voices)
    speakers = {name: Speaker(Path(folder)).speak for name, folder in folders.items()}
    server = Server(key, Listener(Path(whisper)).transcribe, speakers)
    gc.freeze()  # faster-whisper collects garbage after each file; spare it the long-lived objects.
    print(server.server_address[1], flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
