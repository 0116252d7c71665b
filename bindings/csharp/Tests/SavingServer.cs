using System;
using System.IO;

namespace Fixstep.Tests
{
    /// <summary>The manual's server of one match, which goes on after a kill.</summary>
    internal sealed class SavingServer : IDisposable
    {
        private readonly Recorder recorder;
        private readonly string seats;
        private ulong? savedRevision;

        public SavingServer(World world, LockstepGame game, LockstepOptions rules, string folder, ushort port)
        {
            string replay = Path.Combine(folder, "match.replay");
            seats = Path.Combine(folder, "match.seats");
            Listener = new NetListener(new ListenOptions { Port = port, KeyFile = Path.Combine(folder, "key") });
            for (int i = 0; i < rules.Seats.Length; i++) rules.Seats[i].Token = Listener.MakeToken();

            bool restarted = File.Exists(seats);
            recorder = restarted
                ? MatchPlayer.Resume(world, game, replay).Recorder
                : new Recorder(world, replay, new RecorderOptions { KeyframeInterval = 1800 });
            Host = new LockstepHost(world, game, rules);
            if (restarted) Host.LoadSeats(File.ReadAllBytes(seats));
            Host.Record(recorder);
            Listener.Add(Host);
        }

        public NetListener Listener { get; }
        public LockstepHost Host { get; }

        public void Update(double elapsedSeconds)
        {
            Listener.Receive(TimeSpan.FromMilliseconds(2));
            Host.Update(elapsedSeconds);
            if (Host.Finished || recorder.Failed)
            {
                File.Delete(seats);
                recorder.Finish(); // It throws if the disk was full.
            }
            else if (savedRevision != Host.SeatsRevision)
            {
                File.WriteAllBytes(seats + ".new", Host.SaveSeats());
                if (File.Exists(seats)) File.Replace(seats + ".new", seats, null);
                else File.Move(seats + ".new", seats);
                savedRevision = Host.SeatsRevision;
            }
            Listener.Send(); // Last, so that no player hears of what a kill would lose.
        }

        public void Dispose()
        {
            Listener.Dispose();
            Host.Dispose();
            recorder.Dispose();
        }
    }
}
