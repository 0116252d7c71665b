using System;
using System.Collections.Generic;

namespace Fixstep.Tests
{
    internal static class RollbackTests
    {
        private struct Unit : IGameState
        {
            public int Hp;
            public Vec2 Goal;

            public void Fields(StateFields io)
            {
                io.Field("hp", ref Hp);
                io.Field("goal", ref Goal);
            }
        }

        private sealed class Army : IGameState
        {
            public List<Unit> Units = new();
            public uint[] Gold = { 1, 2 };
            public string Name = "r\u00f8d";
            public bool Won = true;
            public Fixed Morale = Fixed.Ratio(-1, 4);
            public BodyId Leader = new(1UL << 32 | 3);
            public FixedRandom Dice = new(ulong.MaxValue);

            public void Fields(StateFields io)
            {
                io.Field("units", ref Units);
                io.Field("gold", ref Gold, (StateFields list, ref uint item) => list.Field(null, ref item));
                io.Field("name", ref Name);
                io.Field("won", ref Won);
                io.Field("morale", ref Morale);
                io.Field("leader", ref Leader);
                io.Field("dice", ref Dice);
            }
        }

        public static void AStateComesBackAndNamesItsDifference()
        {
            var army = new Army { Units = { new Unit { Hp = 55 }, new Unit { Hp = -2, Goal = new Vec2(1, -2) } } };
            byte[] bytes = GameState.Save(army).ToArray();
            Army loaded = GameState.Load<Army>(bytes);
            Expect.Equal(GameState.ToJson(GameState.Save(loaded)),
                "{'units': [{'hp': 55, 'goal': [0, 0]}, {'hp': -2, 'goal': [1, -2]}], 'gold': [1, 2], ".Replace('\'', '"') +
                "'name': 'r\u00f8d', 'won': true, 'morale': -0.25, 'leader': [3, 1], ".Replace('\'', '"') +
                "\"dice\": 18446744073709551615}");
            Expect.True(GameState.FirstDifference(bytes, GameState.Save(loaded)) == null, "they are equal");

            loaded.Units[0] = new Unit { Hp = 40 };
            Difference found = GameState.FirstDifference(bytes, GameState.Save(loaded));
            Expect.Equal((found.Field, found.ValueA, found.ValueB), ("units[0].hp", "55", "40"));
            Expect.Equal(Expect.Throws<FixstepException>(() => GameState.Load<Unit>(bytes)).Message,
                "units: is where \"hp\" should be");
        }

        public static void SavingMakesNoGarbage()
        {
            var army = new Army { Units = { default, default } };
            GameState.Save(army);
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 100; i++) GameState.Save(army);
            Expect.Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        }

        public static void ARollbackFromARingIsSmoothed()
        {
            using var world = new World(new WorldSettings { TickRate = 20 });
            BodyId body = world.Add(new BodyDef { Key = 7 });
            using var interpolator = new Interpolator(world);
            interpolator.SetSmoothing(Fixed.Parse("0.1"));
            using var ring = new CheckpointRing(10);
            for (byte tick = 0; tick < 10; tick++, world.Step()) ring.Save(world, new[] { tick });
            ring.Restore(0, world);
            world.SetVelocity(body, new Vec2(2, 0));
            for (int tick = 0; tick < 12; tick++) world.Step();

            // It is at 1.2, and half of the error of 1 is left.
            Pose2 pose = interpolator.GetPose(body, 1);
            Expect.Near(Fixed.FromDouble(pose.X), 0.7);
            var poses = new Pose3[1];
            var bodies = new FrameBody[1];
            Expect.Equal((interpolator.Sample(1, poses), interpolator.GetBodies(bodies), poses[0].X), (1, 1, pose.X));
            Expect.Equal((bodies[0].Body, bodies[0].Key, bodies[0].Enabled), (body, 7UL, true));
            Expect.Equal(interpolator.GetOrientation3(body, 1).W, 1f);

            var bytes = new byte[1];
            Expect.Equal((ring.GetGameBytes(9, bytes), bytes[0], ring.Count, ring.Holds(10)), (1, (byte)9, 10, false));
            ring.Clear();
            Expect.Equal(Expect.Throws<FixstepException>(() => ring.Restore(0, world)).Status, Status.OutOfRange);
        }
    }
}
