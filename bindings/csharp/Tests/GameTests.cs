using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;

namespace Fixstep.Tests
{
    internal static class GameTests
    {
        private const string FirstScene = "tests/capi/first_game.json";

        internal static BodyDef Floor =>
            new() { Type = BodyType.Static, Position = new Vec2(0, -2), Shape = Shape.Box(500, 2) };

        public static void TheCommandVerifiesAGameAndGetsItsHashFromTheScene()
        {
            string replay = Path.Combine(Path.GetTempPath(), $"fixstep-\u00e9-{Guid.NewGuid()}.replay");
            try
            {
                string hash = FirstGame.Play(replay);
                Expect.Equal(Member(Expect.Succeeds("FIXSTEP", $"verify --json \"{replay}\""), "status"), "ok");
                Expect.Equal(Member(Expect.Succeeds("FIXSTEP", $"run --json {FirstScene}"), "hash"), hash);
            }
            finally
            {
                File.Delete(replay);
            }
        }

        public static void AWarmTickMakesNoGarbage()
        {
            using var world = new World(Preset.Rigid);
            using var checkpoint = new Checkpoint();
            using var recorder = new Recorder(world);
            world.Add(Floor);
            BodyId[] bodies = Enumerable.Range(0, 20).Select(i => world.Add(Disc(3 * i, 1))).ToArray();
            var transforms = new FloatTransform[bodies.Length];
            var overlaps = new ShapeRef[8];
            int contacts = 0, answers = 0;

            void Tick(int tick)
            {
                BodyId body = bodies[tick % bodies.Length];
                world.Apply(Command.ApplyImpulse(body, new Vec2(0, 1) * Fixed.Ratio(3, 2)));
                world.Schedule(world.Tick + 1, Command.ApplyTorque(body, FixedMath.Sin(tick) / 100));
                world.Set(body, new BodyDef { Restitution = Fixed.Ratio(1, 4) });
                world.Remove(world.Add(Disc(0, 50)));
                world.Step();
                for (ReadOnlySpan<WorldEvent> events = world.GetEvents(); !events.IsEmpty; events = events.Slice(1))
                {
                    if (MemoryMarshal.GetReference(events).Type == WorldEventType.ContactBegin) contacts++;
                }
                world.GetTransforms(bodies, transforms);
                if (world.RayCast(new Ray2(new Vec2(0, 9), new Vec2(0, -9)), out _)) answers++;
                answers += world.OverlapShape(Shape.Circle(2), default, overlaps, new QueryFilter { Mask = 1 });
                checkpoint.Save(world);
                recorder.SetGameHash(world.Tick + 1, world.Hash);
            }

            for (int tick = 0; tick < 100; tick++) Tick(tick);
            contacts = answers = 0;
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int tick = 0; tick < 1000; tick++) Tick(tick);
            long after = GC.GetAllocatedBytesForCurrentThread();
            Expect.Equal(after - before, 0);
            Expect.True(contacts > 100 && answers > 1000, $"{contacts} contacts and {answers} answers are enough");
            GC.KeepAlive(new object());
            Expect.True(GC.GetAllocatedBytesForCurrentThread() > after, "this runtime counts a single object");
        }

        public static void ARollbackIsRecordedAndPlaysBack()
        {
            byte[] replay = RecordRollback(2);
            Verdict verdict = ReplayPlayer.Verify(replay);
            Expect.Equal((verdict.Status, verdict.Ticks, verdict.FirstBadTick), (ReplayStatus.Ok, 8, null));
            Expect.Equal(ReplayPlayer.Verify(default).Status, ReplayStatus.Unreadable);

            using var player = new ReplayPlayer(replay);
            World world = player.World;
            while (player.Step()) Expect.True(player.InSync, "in sync");
            Expect.Equal(world.GetState(world.FindByName("cue")).Velocity, new Vec2(2, 0));
            player.Seek(3);
            Expect.Equal((player.StartTick, world.Tick, player.LastTick), (0UL, 3UL, 8UL));
            Expect.Equal(player.RecordedHash, world.Hash);

            using var other = new ReplayPlayer(RecordRollback(3));
            Difference difference = player.FirstDifference(other);
            Expect.Equal((difference.Tick, difference.Name), (2UL, "cue"));
            Expect.True(player.FirstDifference(player) == null, "a replay equals itself");
        }

        public static void AReplayOfAnEarlierSimulationSaysWhereItParts()
        {
            string text = System.Text.Encoding.UTF8.GetString(RecordRollback(2));
            text = text.Replace($"\"simulation\":{World.SimulationNumber}", "\"simulation\":1");
            const string key = "\"tick\":5,\"hash\":\"";
            int hash = text.IndexOf(key, StringComparison.Ordinal) + key.Length;
            byte[] replay = System.Text.Encoding.UTF8.GetBytes(text.Remove(hash, 16).Insert(hash, new string('0', 16)));
            Verdict verdict = ReplayPlayer.Verify(replay);
            Expect.True(verdict.Status == ReplayStatus.OtherSimulation && verdict.FirstBadTick == 5, "the verdict");

            using var player = new ReplayPlayer(replay);
            Expect.True(player.PartedAt == null, "it starts as recorded");
            while (player.Step()) continue;
            Expect.True(player.PartedAt == 5, "it parts at the edited hash");
        }

        public static void AScenePlaysAndSnapshotsCarryIt()
        {
            using var player = new ScenePlayer(File.ReadAllBytes(FirstScene));
            World world = player.World;
            using World start = world.Clone();
            Expect.True(player.Info.Pending && player.Info.UntilSettled, "the flick is to come");
            while (!player.Info.Finished) player.Step();
            Expect.True(world.Settled && world.FirstDifference(start) != null, "the game was played");
            start.LoadSnapshot(world.SaveSnapshot());
            Expect.True(world.FirstDifference(start) == null, "the snapshot holds it all");

            byte[] cut = Encoding.UTF8.GetBytes("{");
            var refusal = Expect.Throws<FixstepException>(() => _ = new ScenePlayer(cut, "cut.json"));
            Expect.True(refusal.Message.StartsWith("cut.json:1", StringComparison.Ordinal), refusal.Message);
        }

        public static void APlayerDisposesOfItsWorld()
        {
            var scene = new ScenePlayer(File.ReadAllBytes(FirstScene));
            var replay = new ReplayPlayer(RecordRollback(2));
            scene.Dispose();
            replay.Dispose();
            Expect.Throws<ObjectDisposedException>(() => scene.World.Step());
            Expect.Throws<ObjectDisposedException>(() => replay.World.Step());
        }

        public static void ARunGivesItsTicks()
        {
            using var world = new World();
            world.Add(new BodyDef { Velocity = new Vec2(1, 0), GroundFriction = 1 });
            SettleResult cut = world.RunUntilSettled(10);
            Expect.Equal((cut.Ticks, cut.Settled), (10UL, false));
            // A speed of 1 lasts a second, which is 50 ticks more.
            SettleResult rest = world.RunUntilSettled();
            Expect.True(rest.Settled && rest.Ticks is >= 49 and <= 52, $"{rest.Ticks} ticks");
        }

        internal static BodyDef Disc(int x, int y) => new() { Position = new Vec2(x, y), Shape = Shape.Circle(1) };

        private static string Member(string json, string key) =>
            Regex.Match(json, $"\"{key}\": *\"(\\w+)\"").Groups[1].Value;

        private static byte[] RecordRollback(int speed)
        {
            using var world = new World();
            BodyId cue = world.Add(new BodyDef { Name = "cue" });
            using var recorder = new Recorder(world, new RecorderOptions { HoldUntilConfirmed = true });
            using var checkpoint = new Checkpoint();
            world.Step();
            checkpoint.Save(world, new byte[] { 7, 8 });
            world.SetVelocity(cue, new Vec2(99, 0));
            world.Step();

            checkpoint.Restore(world);
            var gameBytes = new byte[1];
            Expect.Equal((checkpoint.GetGameBytes(gameBytes), gameBytes[0], checkpoint.Tick), (2, (byte)7, 1UL));
            recorder.AddInput(2, 0, gameBytes);
            recorder.SetGameHash(2, Checkpoint.HashBytes(gameBytes));
            world.SetVelocity(cue, new Vec2(speed, 0));
            for (int tick = 0; tick < 10; tick++) world.Step();
            recorder.Confirm(8);
            world.Dispose();
            recorder.Finish();
            return recorder.ToArray();
        }
    }
}
