using System.IO;
using System.Linq;

namespace Fixstep.Tests
{
    internal static class MatchPlayerTests
    {
        public static void AReplayOfInputsAlonePlaysWithTheGame()
        {
            using var match = new LocalMatch(new LockstepOptions { LastTick = 60 });
            var options = new RecorderOptions { KeyframeInterval = 25, Compress = true, InputsOnly = true };
            using var recorder = new Recorder(match.Host.World, options);
            match.Host.Record(recorder);
            match.Run(100);
            recorder.Finish();
            byte[] replay = recorder.ToArray();
            Expect.Equal(ReplayPlayer.Verify(replay).Status, ReplayStatus.NeedsGame);
            using var plain = new ReplayPlayer(replay);
            Expect.True(plain.InputsOnly, "it holds only inputs");

            using var world = new World();
            var game = new PushGame();
            using var player = new MatchPlayer(world, game, replay);
            while (player.Step()) Expect.True(player.InSync, "in sync");
            Expect.Equal((world.Hash, game.Pushes), (match.Host.World.Hash, ((PushGame)match.Host.Game).Pushes));
            Expect.True(player.Seek(30) && player.FirstBadTick == null, "it goes back");
            game.Pushes++;
            player.Seek(40);
            Expect.Equal(player.FirstBadTick, 31UL);
            Expect.True(!player.Seek(61), "there is no such tick");
        }

        public static void AKilledMatchGoesOnInItsFile()
        {
            using var match = new LocalMatch(new LockstepOptions { LastTick = 90 });
            using var first = new Recorder(match.Host.World, new RecorderOptions { Compress = true });
            match.Host.Record(first);
            match.Run(40);
            byte[] whole = first.Take();
            ulong tick = match.Host.World.Tick;
            match.Run(1);
            byte[] left = whole.Concat(first.Take().Take(5)).ToArray();

            using var again = new LocalMatch(new LockstepOptions { LastTick = 90 });
            (World world, LockstepGame game) = (again.Host.World, again.Host.Game);
            again.Host.Dispose();
            ResumedMatch inMemory = MatchPlayer.Resume(world, game, left);
            inMemory.Recorder.Dispose();
            Expect.Equal((inMemory.Tick, inMemory.KeepBytes), (tick, (ulong)whole.Length));

            string path = Path.GetTempFileName();
            try
            {
                File.WriteAllBytes(path, left);
                Expect.Throws<FixstepException>(() => MatchPlayer.Resume(world, game, path, 3));
                using Recorder second = MatchPlayer.Resume(world, game, path).Recorder;
                again.Host = new LockstepHost(world, game, again.Options);
                again.Host.Record(second);
                again.Run(100);
                again.ExpectAllEndAlike();
                second.Finish();
                Verdict verdict = ReplayPlayer.Verify(File.ReadAllBytes(path));
                Expect.Equal((verdict.Status, verdict.Ticks), (ReplayStatus.Ok, 90UL), verdict.Message);
                Expect.True(MatchPlayer.Resume(world, game, path).Complete, "it is complete");
            }
            finally
            {
                File.Delete(path);
            }
        }
    }
}
