"""Matches over WebSocket, and connections that break its rules."""
import contextlib
import socket
import unittest

from processes import MatchCase, Process
from raw_websocket import RawSocket, make_certificate


class WebSockets(MatchCase):
    def serve_websockets(self, *options: object) -> tuple[Process, int]:
        server, _ = self.serve("--websocket-port", 0, *options)
        return server, server.wait_for("listening")["websocket_port"]

    def connect(self, port: int) -> RawSocket:
        raw = RawSocket(port)
        self.addCleanup(raw.socket.close)
        return raw

    def test_tls_and_udp_share_a_match_and_only_a_trusted_server_gets_a_token(self) -> None:
        certificate, key = make_certificate(self.folder, "own", "DNS:localhost")
        other, _ = make_certificate(self.folder, "other")
        server, port = self.serve_websockets("--certificate", certificate, "--private-key", key, "--ticks", 50)
        for address, trust, cause in [
            ("localhost", [], "self-signed"),
            ("localhost", ["--trust", other], "self-signed"),
            ("127.0.0.1", ["--trust", certificate], "IP address mismatch"),
        ]:
            wary = self.join(f"wss://{address}:{port}", *trust)
            self.assertEqual(wary.status(), 2)
            self.assertRegex(wary.output().replace("self signed", "self-signed"), f"is not trusted: {cause}")
        self.assertEqual(self.join(f"ws://localhost:{port}", "--patience", 1).status(), 2)
        self.assertEqual(server.all("joined"), [])

        players = [self.join(f"wss://localhost:{port}/any/path", "--trust", certificate)]
        players.append(self.join(server.wait_for("listening")["port"]))
        self.assert_one_hash(server, players, 50)
        self.assertEqual([each.status() for each in (*players, server)], [0, 0, 0])

    def test_a_player_comes_back_after_a_kill_without_reading_its_certificates_again(self) -> None:
        certificate, key = make_certificate(self.folder, "own")
        trusted = self.folder / "trusted.pem"
        trusted.write_bytes(certificate.read_bytes())
        options = ("--certificate", certificate, "--private-key", key, "--players", 1, "--ticks", 100)
        server, port = self.serve_websockets(*options)
        player = self.join(f"wss://localhost:{port}", "--trust", trusted)
        self.wait_for_tick(5)
        trusted.unlink()
        server.kill()
        server, _ = self.serve("--websocket-port", port, *options)
        self.assert_one_hash(server, [player], 100)

    def test_a_certificate_for_another_name_is_refused(self) -> None:
        certificate, key = make_certificate(self.folder, "own", "DNS:game.example")
        _, port = self.serve_websockets("--certificate", certificate, "--private-key", key)
        wary = self.join(f"wss://localhost:{port}", "--trust", certificate)
        self.assertEqual(wary.status(), 2)
        self.assertIn("hostname mismatch", wary.output().lower())

    def test_files_that_do_not_fit_are_named(self) -> None:
        certificate, key = make_certificate(self.folder, "own")
        _, other_key = make_certificate(self.folder, "other")
        for files, cause in [
            ((certificate, other_key), "other.key: is not the certificate's private key"),
            ((key, certificate), "own.key: is not a certificate"),
            (("missing.pem", key), "missing.pem: there is no such file"),
        ]:
            words = ("--port", 0, "--websocket-port", 0, "--certificate", files[0], "--private-key", files[1])
            server = self.start("serve", "scene.json", *words)
            self.assertEqual(server.status(), 2)
            self.assertIn(cause, server.output())

    def test_rule_breakers_are_cut_while_a_match_goes_on(self) -> None:
        server, port = self.serve_websockets("--players", 1, "--ticks", 100000, "--timeout", 30)
        player = self.join(f"ws://localhost:{port}")
        mute, halfway, idle, huge, text, stranger, garbage = [self.connect(port) for _ in range(7)]
        halfway.socket.sendall(b"GET / HTTP/1.1\r\n")
        for each in (idle, huge, text, stranger):
            self.assertIn("Sec-WebSocket-Protocol: fixstep", each.upgrade("Origin: http://localhost:5173"))
        huge.send_frame(b"", claimed_size=1 << 40)
        text.send_frame(b"hello", opcode=1)
        stranger.send_frame(b"\x00\x07")
        with contextlib.suppress(ConnectionError):
            garbage.socket.sendall(b"x" * 100_000)

        self.assertIn((1009).to_bytes(2, "big"), huge.rest())  # The code for a message that is too big.
        self.assertIn(b"ends early", stranger.rest())
        self.assertEqual([each.rest() for each in (text, garbage, mute, halfway, idle)], [b""] * 5)
        for warning in ("a message is text", "the handshake took too long", "it asked for no seat"):
            server.wait_for_text(warning)
        self.wait_for_tick(max(self.recorded()) + 10)
        self.assertEqual(player.all("dropped") + server.all("dropped"), [])

    def test_half_open_connections_cannot_lock_a_player_out(self) -> None:
        server, port = self.serve_websockets("--players", 1, "--ticks", 10)
        first, *_ = [self.connect(port) for _ in range(100)]
        self.assert_one_hash(server, [self.join(f"ws://localhost:{port}")], 10)
        self.assertEqual(first.rest(), b"")

    def test_only_the_right_pages_may_connect(self) -> None:
        site, local = "Origin: https://example.com", "Origin: http://127.0.0.1:8000"
        for options, allowed in [
            ([], [False, True]),
            (["--origin", "https://example.com"], [True, False]),
            (["--behind-proxy"], [True, True]),
        ]:
            server, port = self.serve_websockets("--fresh", *options)
            self.assertEqual(["101" in self.connect(port).upgrade(origin) for origin in (site, local)], allowed)
            if not all(allowed):
                server.wait_for_text("the page's origin is not allowed")

    def test_seats_are_not_open_behind_a_proxy(self) -> None:
        _, port = self.serve_websockets("--behind-proxy")
        stranger = self.join(f"ws://localhost:{port}")
        self.assertEqual(stranger.status(), 2)
        self.assertIn("a token is needed", stranger.output())

    def test_a_port_that_is_taken_is_named(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port = taken.getsockname()[1]
            server = self.start("serve", "scene.json", "--port", 0, "--websocket-port", port)
            self.assertEqual(server.status(), 2)
            self.assertIn(f"127.0.0.1:{port}: cannot listen", server.output())


if __name__ == "__main__":
    unittest.main()
