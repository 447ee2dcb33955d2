"""The two audio routes of OpenAI's API, on loopback and behind a key."""

import contextlib
import email.parser
import hmac
import json
import select
import socketserver
import threading
from collections.abc import Callable, Iterator, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler

MAX_BODY_BYTES = 8 << 20
MAX_INPUT_CHARACTERS = 4096

Transcribe = Callable[[bytes], str]
Speak = Callable[[str], Iterator[bytes]]


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, key: str, transcribe: Transcribe, voices: Mapping[str, Speak]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.authorization = f"Bearer {key}".encode()
        self.transcribe = transcribe
        self.voices = voices
        self.transcribing = threading.Lock()  # One transcription fills the cores.


class Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # A caller who interrupts drops the request.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing."""

    def do_POST(self) -> None:
        routes = {"/v1/audio/transcriptions": self.transcription, "/v1/audio/speech": self.speech}
        length = self.headers.get("Content-Length", "")
        if not hmac.compare_digest(self.headers.get("Authorization", "").encode(), self.server.authorization):
            self.refuse(HTTPStatus.UNAUTHORIZED, "invalid_api_key")
        elif self.path not in routes:
            self.refuse(HTTPStatus.NOT_FOUND, "unknown_url")
        elif not length.isdecimal():
            self.refuse(HTTPStatus.LENGTH_REQUIRED, "length_required")
        elif int(length) > MAX_BODY_BYTES:
            self.refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "request_too_large")
        else:
            routes[self.path](self.rfile.read(int(length)))

    def transcription(self, body: bytes) -> None:
        try:
            file = uploaded_file(self.headers.get("Content-Type", ""), body)
            with self.server.transcribing:
                if self.abandoned():
                    self.close_connection = True
                    return
                text = self.server.transcribe(file)
        except ValueError:
            self.refuse(HTTPStatus.BAD_REQUEST, "invalid_file")
        else:
            self.answer(HTTPStatus.OK, {"text": text})

    def abandoned(self) -> bool:
        """Report whether the client hung up while it queued. It has nothing else to send."""
        return bool(select.select([self.connection], [], [], 0)[0])

    def speech(self, body: bytes) -> None:
        try:
            request = json.loads(body)
            speak, text = self.server.voices[request["voice"]], request["input"]
        except (ValueError, KeyError, TypeError):
            self.refuse(HTTPStatus.BAD_REQUEST, "invalid_request")
            return
        if not isinstance(text, str) or len(text) > MAX_INPUT_CHARACTERS:
            self.refuse(HTTPStatus.BAD_REQUEST, "invalid_input")
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "audio/pcm")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for samples in speak(text):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(samples), samples))
        self.wfile.write(b"0\r\n\r\n")

    def refuse(self, status: HTTPStatus, code: str) -> None:
        self.answer(status, {"error": {"message": status.phrase, "code": code}})

    def answer(self, status: HTTPStatus, content: Mapping[str, object]) -> None:
        body = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if status != HTTPStatus.OK:
            self.send_header("Connection", "close")  # The request's body may be unread.
        self.end_headers()
        self.wfile.write(body)


def uploaded_file(content_type: str, body: bytes) -> bytes:
    form = email.parser.BytesParser().parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    for part in form.walk():
        content = part.get_payload(decode=True)
        if part.get_param("name", header="Content-Disposition") == "file" and isinstance(content, bytes):
            return content
    raise ValueError("the form has no file")
