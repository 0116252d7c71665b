"""`fixstep diff`."""
import unittest

from case import Case


class Diff(Case):
    def test_diff_gives_both_values_and_the_command(self) -> None:
        order = {"do": "set_velocity", "body": "a", "value": [1, 2]}
        self.call(0, "run", "game.json", "--record", "a")
        self.call(0, "run", self.scene(commands=[{"tick": 0, **order}]), "--record", "b")
        found = self.report(1, "diff", "a", "b")
        self.assertEqual((found["tick"], found["body"], found["command"], found["command_b"]), (1, "a", order, order))
        self.assertIsNone(found["command_a"])
        want = {"position": ([1 / 64, 0], [1 / 64, 2 / 64]), "velocity": ([1, 0], [1, 2])}
        self.assertEqual((found["value_a"], found["value_b"]), want[found["field"]])

    def test_a_particle_system_is_counted_and_named_as_one(self) -> None:
        for name, damping in (("a", 1), ("b", 2)):
            system = {"name": "line", "linear_damping": damping, "rope": {"to": [4, 0], "segments": 4}}
            self.call(0, "run", self.scene(particle_systems=[system]), "--ticks", 0, "--save", name)
        counts = {"name": "line", "particle_count": 5, "link_count": 4}
        self.assertEqual(self.report(0, "inspect", "a")["particle_systems"], [counts])
        found = self.report(1, "diff", "a", "b")
        self.assertEqual((found["particle_system"], found["field"]), ("line", "particle_systems[0].linear_damping"))
        self.assertNotIn("joint", found)

    def test_commands_that_differ_are_a_difference_though_the_hashes_are_equal(self) -> None:
        order = {"do": "set_velocity", "body": "a", "value": [1, 2]}
        self.call(0, "run", self.scene(commands=[{"tick": 9, **order}]), "--record", "a")
        self.edit_replay("a", "b", '"value":[1,2]', '"value":[1,3]')
        found = self.report(1, "diff", "a", "b")
        self.assertEqual((found["tick"], found["body"], found["field"]), (10, "a", "velocity"))
        self.assertEqual((found["command_a"], found["command_b"]), (order, order | {"value": [1, 3]}))


if __name__ == "__main__":
    unittest.main()
