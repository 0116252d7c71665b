"""Matches over UDP."""
import json
import socket
import unittest

from processes import MatchCase, scene
from relay import LOOPBACK


class Matches(MatchCase):
    def test_a_storm_a_killed_client_and_a_corrupted_one(self) -> None:
        server, port = self.serve("--players", 3, "--private", "--ticks", 350, "--max-prediction", 30, "--timeout", 20)
        relay = self.storm(port)
        tokens = [seat["token"] for seat in server.all("seat")]
        honest = self.join(relay.port, "--token", tokens[0])
        doomed = self.join(relay.port, "--token", tokens[1])
        culprit = self.join(relay.port, "--token", tokens[2], "--corrupt-at", 60)

        desync = server.wait_for("desync")
        doomed.kill()
        back = self.join(relay.port, "--token", tokens[1])
        self.assert_one_hash(server, [honest, back, culprit], 350)

        self.assertEqual(server.all("desync"), [desync])
        self.assertEqual([desync[key] for key in ("player", "tick", "body", "field")], [2, 61, "disc2", "elevation"])
        self.assertEqual(desync["expected"], 0)
        self.assertAlmostEqual(desync["actual"], 1 / 1024, 9)
        found = self.report("diff", desync["host_dump"], desync["player_dump"])
        self.assertEqual((found["body"], found["field"]), ("disc2", "elevation"))
        self.assertIn("disc2", culprit.wait_for("recovered")["text"])
        self.assertEqual([each.status() for each in (honest, back, culprit, server)], [0, 0, 1, 1])
        self.assertGreater(honest.wait_for("finished")["rollbacks"], 0)
        self.assertGreater(min(relay.lost, relay.reordered), 20)

    def test_strict_lockstep_in_a_storm(self) -> None:
        server, port = self.serve(
            "--players", 2, "--ticks", 100, "--input-delay", 20, "--max-prediction", 0, "--timeout", 20
        )
        relay = self.storm(port)
        clients = [self.join(relay.port, "--seed", seed) for seed in (1, 2)]
        self.assert_one_hash(server, clients, 100)
        self.assertEqual([client.wait_for("finished")["rollbacks"] for client in clients], [0, 0])
        self.assertGreater(clients[0].wait_for("finished")["ping_ms"], 250)
        self.assertGreater(sum("commands" in line for line in self.recorded().values()), 1)

    def test_a_spectator_watches_and_a_dead_player_is_filled_in(self) -> None:
        server, port = self.serve("--private", "--spectators", 1, "--ticks", 200, "--timeout", 50)
        alive, doomed = [self.join(port, "--token", seat["token"]) for seat in server.all("seat")]
        self.wait_for_tick(20)
        doomed.kill()
        spectator = self.join(port, "--spectate", "--token", server.wait_for("spectators")["token"])
        self.assert_one_hash(server, [alive, spectator], 200)
        self.assertEqual(server.all("dropped"), [])
        self.assertGreater(server.wait_for("link", player=doomed.wait_for("joined")["player"])["filled_in"], 50)
        self.assertNotIn("player", spectator.wait_for("joined"))
        self.assertEqual(spectator.wait_for("finished")["loss_in_percent"], 0)

    def test_a_killed_server_leaves_its_replay_and_the_client_gives_up(self) -> None:
        server, port = self.serve("--players", 1, "--ticks", 100000, "--timeout", 2)
        client = self.join(port, "--patience", 3)
        self.wait_for_tick(30)
        server.kill()
        self.assertEqual(client.status(), 2)
        self.assertIn("lost the server", client.output())
        self.assertEqual(self.report("verify", "matches/match-1.replay")["replays"][0]["status"], "incomplete")
        lost = client.wait_for("lost")
        self.assertEqual(self.recorded()[lost["tick"]]["hash"], lost["hash"])

    def test_a_killed_server_goes_on_where_it_was_and_nothing_crosses_in_the_clear(self) -> None:
        options = ("--private", "--ticks", 150, "--timeout", 3, "--max-prediction", 30)
        server, port = self.serve(*options)
        relay = self.storm(port)
        tokens = [seat["token"] for seat in server.all("seat")]
        clients = [self.join(relay.port, "--token", token) for token in tokens]
        self.wait_for_tick(50)
        server.kill()
        before = self.recorded()

        other, _ = self.serve(*options[:2], 151, *options[3:])
        other.wait_for_text("match-1.replay is unfinished, and is not resumed")
        self.assertRegex(other.output(), "150 ticks, and this server has .* 151 ticks")
        other.kill()
        fresh, _ = self.serve(*options, "--fresh")
        self.assertEqual(fresh.all("restarted"), [])
        fresh.wait_for_text("is not resumed: --fresh was given")
        fresh.kill()
        (self.folder / "matches/match-3.replay").unlink()

        server, _ = self.serve(*options, "--port", port)
        self.assertEqual([each["tick"] for each in server.all("restarted")], [max(before)])
        self.assertEqual([seat["token"] for seat in server.all("seat")], tokens)
        self.assert_one_hash(server, clients, 150)
        self.assertLessEqual(before.items(), self.recorded().items())
        self.assertEqual([each.status() for each in (*clients, server)], [0, 0, 0])
        for secret in [*(token[:32].encode() for token in tokens), b"disc1"]:
            self.assertNotIn(secret, relay.overheard)

    def test_many_matches_scripts_strangers_and_noise(self) -> None:
        server, port = self.serve(
            "--players", 2, "--players-to-start", 1, "--matches", 2, "--private", "--ticks", 40, "--timeout", 20
        )
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as noise:
            for size in (0, 1, 50, 1400, 9000):
                noise.sendto(bytes(i * 37 % 256 for i in range(size)), (LOOPBACK, port))
        for options, reason in [
            ([], "a token is needed"),
            (["--token", "guess"], "no seat has this token"),
            (["--server-key", "0" * 32], "the server's key is not the expected one"),
        ]:
            stranger = self.join(port, *options)
            self.assertEqual(stranger.status(), 2)
            self.assertIn(reason, stranger.output())

        # Seat 0 has disc0, and disc1 is seat 1's.
        (self.folder / "script.json").write_text(
            scene([{"tick": 10 + i, "do": "set_velocity", "body": f"disc{i}", "value": [0, 3]} for i in range(2)])
        )
        tokens = [seat["token"] for seat in server.all("seat", player=0)]
        scripted = self.join(port, "--token", tokens[0], "--script", "script.json")
        seeded = self.join(port, "--token", tokens[1])
        self.assert_one_hash(server, [scripted], 40, match=0)
        self.assert_one_hash(server, [seeded], 40, match=1)
        self.assertEqual([tick for tick, line in sorted(self.recorded().items()) if line.get("commands")], [11, 21])
        self.assertEqual([each["tick"] for each in server.all("command_refused")], [11])
        self.assertEqual(server.status(), 0)

    def test_a_scene_command_that_fails_ends_only_its_match(self) -> None:
        # The rope cannot be pinned to a body that has drifted out of range.
        rope = {"name": "r", "rope": {"from": [0, 0], "to": [0, -2]}, "pins": [{"particle": 0, "body": "player0"}]}
        game = {"format": "fixstep-scene", "version": 1, "bodies": [{"name": "player0", "position": [-99995, 0]}]}
        for name, commands in [
            ("scene", [{"tick": 30, "do": "add_particle_system", "system": rope}]),
            ("drift", [{"tick": 10, "do": "set_velocity", "body": "player0", "value": [-60, 0]}]),
            ("idle", []),
        ]:
            (self.folder / f"{name}.json").write_text(json.dumps({**game, "commands": commands}))
        server, port = self.serve("--players", 1, "--matches", 2, "--ticks", 40, "--timeout", 20)
        tokens = [seat["token"] for seat in server.all("seat")]
        drifter = self.join(port, "--token", tokens[0], "--script", "drift.json")
        failure = server.wait_for("failed", match=0, tick=30)
        self.assert_one_hash(server, [self.join(port, "--token", tokens[1], "--script", "idle.json")], 40, match=1)
        self.assertEqual((drifter.status(), server.status()), (2, 2))
        self.assertIn(failure["text"], drifter.output())
        self.assert_one_hash(server, [], 30, match=0)

    def test_a_bot_that_is_too_fast_is_refused_unless_the_limit_is_raised(self) -> None:
        for options, limit in [([], 4000), (["--max-speed", 20000], 20000)]:
            server, port = self.serve("--players", 1, "--ticks", 60, "--timeout", 20, *options)
            self.assertEqual(server.wait_for("listening")["max_speed"], limit)
            self.assert_one_hash(server, [self.join(port, "--speed", 16000)], 60)
            reasons = {each["text"] for each in server.all("command_refused")}
            self.assertEqual(
                reasons, set() if options else {"set_velocity: the body would pass the speed limit of 4000"}
            )

    def test_the_default_limits_let_a_car_be_driven_by_its_wheels(self) -> None:
        # Three forces on each of four wheels, drag and downforce.
        push = {"tick": 10, "do": "apply_force", "body": "disc0", "value": [0, 3]}
        (self.folder / "script.json").write_text(scene([push] * 14))
        server, port = self.serve("--players", 1, "--ticks", 15, "--timeout", 20)
        self.assert_one_hash(server, [self.join(port, "--script", "script.json")], 15)
        self.assertEqual(len(self.recorded()[11]["commands"]), 14)


if __name__ == "__main__":
    unittest.main()
