import http.client
import json
import threading
import unittest

from api import MAX_BODY_BYTES, Server

FORM = {"Content-Type": "multipart/form-data; boundary=edge"}
SPEECH, TRANSCRIPTIONS = "/v1/audio/speech", "/v1/audio/transcriptions"


def form(name, content):
    head = f'--edge\r\nContent-Disposition: form-data; name="{name}"; filename="a.wav"\r\n\r\n'
    return head.encode() + content + b"\r\n--edge--\r\n"


class APITest(unittest.TestCase):
    def setUp(self):
        voices = {"echo": lambda text: (word.encode() for word in text.split())}
        self.server = Server("key", bytes.hex, voices)
        threading.Thread(target=self.server.serve_forever, args=(0.01,)).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)

    def post(self, path, body, headers=None):
        connection = http.client.HTTPConnection(*self.server.server_address)
        self.addCleanup(connection.close)
        connection.request("POST", path, body, {"Authorization": "Bearer key", **(headers or {})})
        response = connection.getresponse()
        return response.status, response.read()

    def test_listens_on_loopback_only(self):
        self.assertEqual(self.server.server_address[0], "127.0.0.1")

    def test_every_byte_of_an_upload_arrives(self):
        content = b"\r\n\n\r" + bytes(range(256)) + b"\r\nFrom x\r\n\r"
        status, body = self.post(TRANSCRIPTIONS, form("file", content), FORM)
        self.assertEqual((status, json.loads(body)), (200, {"text": content.hex()}))

    def test_speech_is_joined_from_its_chunks(self):
        self.assertEqual(self.post(SPEECH, b'{"voice": "echo", "input": "ab cd"}'), (200, b"abcd"))

    def test_refusals(self):
        for want, path, body, headers in [
            (401, SPEECH, b"{}", {"Authorization": "Bearer other"}),
            (401, SPEECH, b"{}", {"Authorization": "Bearer \xe9"}),
            (404, "/v1/models", b"", {}),
            (411, SPEECH, b"", {"Content-Length": "-1"}),
            (413, SPEECH, b"", {"Content-Length": str(MAX_BODY_BYTES + 1)}),
            (400, SPEECH, b"[", {}),
            (400, SPEECH, b'{"voice": "other", "input": "a"}', {}),
            (400, SPEECH, json.dumps({"voice": "echo", "input": "a" * 4097}).encode(), {}),
            (400, TRANSCRIPTIONS, form("other", b"a"), FORM),
        ]:
            with self.subTest(path=path, body=body[:40], headers=headers):
                self.assertEqual(self.post(path, body, headers)[0], want)
