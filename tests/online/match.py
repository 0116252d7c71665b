"""One match of examples/online between C++, C# and Chromium, on a bad network, through a kill of the server.

scripts/test-online runs it, with the folder of the built programs and the command that starts the C# tests.
"""
import json
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "net"))
from raw_websocket import make_certificate  # noqa: E402
from relay import LOOPBACK, Relay  # noqa: E402

PROGRAMS, CSHARP = Path(sys.argv[1]), sys.argv[2:]
DEADLINE = 180  # Seconds. Only a failing test takes so long.
LAST_TICK = 600


class OnlineMatch(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.replay = self.folder / "matches/match-1.replay"
        self.certificate, self.key = make_certificate(self.folder, "server")

    def start(self, *command):
        child = subprocess.Popen(list(map(str, command)), cwd=self.folder, text=True, stdout=subprocess.PIPE)
        self.enterContext(child)
        self.addCleanup(child.kill)
        return child

    def serve(self, *ports):
        server = self.start(PROGRAMS / "example_online_server", *ports, self.certificate, self.key)
        *tokens, ports = [server.stdout.readline().split()[1:] for _ in range(5)]
        return server, [token for (token,) in tokens], ports

    def recorded(self):
        lines = map(json.loads, self.replay.read_text().split("\n")[1:-1])
        return {line["tick"]: line["hash"] for line in lines if "tick" in line}

    def wait_for_tick(self, tick, programs):
        end = time.monotonic() + DEADLINE
        while tick not in self.recorded():
            self.assertLess(time.monotonic(), end)
            self.assertEqual([each.args for each in programs if each.poll() is not None], [])
            time.sleep(0.05)

    def report_of(self, child):
        output, _ = child.communicate(timeout=DEADLINE)
        self.assertEqual(child.returncode, 0, child.args)
        return dict(line.split(" ", 1) for line in output.splitlines())

    def test_all_end_with_one_hash_and_the_replay_verifies(self):
        server, tokens, ports = self.serve(0, 0)
        relay = Relay(int(ports[0]), loss=0.05, delay=0.15, jitter=0.01)  # Each way.
        self.addCleanup(relay.close)
        udp, wss = f"{LOOPBACK}:{relay.port}", f"wss://localhost:{ports[1]}"
        players = [
            self.start(PROGRAMS / "example_online_player", udp, tokens[0]),
            self.start(*CSHARP, wss, tokens[1], self.certificate),
            self.start("node", HERE / "browser_player.js", wss, tokens[2]),
        ]
        self.wait_for_tick(60, players)
        spectator = self.start(PROGRAMS / "example_online_player", udp, tokens[3], "watch")
        self.wait_for_tick(LAST_TICK // 2, [*players, spectator])
        server.kill()
        server.wait()
        before = self.recorded()
        self.assertLess(max(before), LAST_TICK)

        server, tokens_now, _ = self.serve(*ports)
        self.assertEqual(tokens_now, tokens)
        reports = [self.report_of(each) for each in (*players, spectator)]
        final_hash = self.report_of(server)["hash"]
        print(f"{len(before)} ticks before the kill; {relay.lost} datagrams lost; {reports}")
        self.assertEqual({report["hash"] for report in reports}, {final_hash})
        self.assertEqual(len({report["touches"] for report in reports}), 1)
        self.assertNotEqual(reports[0]["touches"], "0 0 0")
        self.assertGreater(int(reports[0]["rollbacks"]), 0)
        self.assertGreater(relay.lost, 10)

        self.assertLessEqual(before.items(), self.recorded().items())
        self.assertEqual(int(self.recorded()[LAST_TICK], 16), int(final_hash))
        self.assertEqual([path.name for path in self.replay.parent.glob("match-*")], [self.replay.name], "no desync")
        verdicts = subprocess.check_output([PROGRAMS / "fixstep", "verify", self.replay, "--json"])
        self.assertEqual([(each["status"], each["ticks"]) for each in json.loads(verdicts)["replays"]], [("ok", 600)])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
