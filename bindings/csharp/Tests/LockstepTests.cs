using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Fixstep.Tests
{
    internal static class LockstepTests
    {
        private static LockstepOptions Short => new()
        {
            MaxPrediction = 8,
            LastTick = 120,
            InputDeadline = Timeout.InfiniteTimeSpan,
        };

        public static void AMatchWithRollbacksLossAndADesyncEndsAsItsInputsSay()
        {
            using var match = new LocalMatch(Short, () => new ProbeGame()) { Delay = 4 };
            using var recorder = new Recorder(match.Host.World);
            match.Host.Record(recorder);
            match.Run(60);
            var cheat = (ProbeGame)match.Sessions[1].Game;
            cheat.Hook = (method, world) => cheat.Pushes += method == "AfterStep" && world.Tick == 70 ? 1000 : 0;
            match.Run(200);
            match.ExpectAllEndAlike();
            Expect.True(match.Sessions[0].Rollbacks > 5 && match.Sessions[0].Link.PingMs > 100, "it was a bad link");

            LockstepNotice notice = match.Notices.Single(each => each.Kind == NoticeKind.Desync);
            Expect.Equal((notice.Player, notice.Desync.Tick, notice.Desync.GameDifference.Field), (1U, 70UL, "pushes"));
            Expect.Equal(notice.Desync.ToString(), notice.Text);
            Expect.True(notice.Desync.ExpectedSnapshot.SequenceEqual(notice.Desync.ActualSnapshot), "worlds agree");
            Expect.True(match.Sessions[1].TakeNotices().Any(each => each.Kind == NoticeKind.Recovered), "it recovered");

            var honest = (ProbeGame)match.Sessions[0].Game;
            Expect.True(honest.Confirmed.SequenceEqual(Enumerable.Range(1, 120).Select(i => (ulong)i)), "in order");
            Expect.True(honest.Guesses > 0 && honest.Touches > 0, "it saw guesses and contacts");
            using World plain = LocalMatch.MakeWorld();
            for (ulong tick = 0; tick < 120; tick++)
            {
                for (uint seat = 0; seat < 2; seat++)
                {
                    if (LocalMatch.Plan(seat, tick).Bytes.IsEmpty || !honest.Present[(tick, seat)]) continue;
                    plain.Apply(Command.ApplyForce(plain.FindByKey(seat + 1), new Vec2(seat == 0 ? 20 : -20, 0)));
                }
                plain.Step();
            }
            Expect.Equal(match.Host.World.Hash, plain.Hash);
            recorder.Finish();
            Expect.Equal(ReplayPlayer.Verify(recorder.ToArray()).Status, ReplayStatus.Ok);
        }

        public static void AnExceptionUndoesItsTickAndComesOutAsItself()
        {
            using var calm = new LocalMatch(Short, () => new ProbeGame()) { Delay = 3 };
            calm.Run(250);
            foreach (string method in "BeforeStep AfterStep ReactToStep Save Load OnEvents".Split(' '))
            {
                using var match = new LocalMatch(Short, () => new ProbeGame()) { Delay = 3 };
                match.Run(20);
                var thrown = new List<Exception>();
                int calls = 0;
                ((ProbeGame)match.Host.Game).Hook = ((ProbeGame)match.Sessions[0].Game).Hook = (called, _) =>
                {
                    if (called != method || ++calls % 2 != 0 || calls > 8) return;
                    thrown.Add(calls % 4 == 0 ? new FixstepException(Status.Io, "disk") : new TimeoutException());
                    throw thrown.Last();
                };
                for (int i = 0; i < 4; i++) Expect.Equal(Expect.Throws<Exception>(() => match.Run(250)), thrown[i]);
                match.Run(250);
                match.ExpectAllEndAlike();
                Expect.Equal(match.Host.World.Hash, calm.Host.World.Hash, method);
            }
        }

        public static void ALoadThatThrowsWhileJoiningLosesOrRefusesTheSession()
        {
            using var match = new LocalMatch(Short, () => new ProbeGame());
            ((ProbeGame)match.Sessions[0].Game).Hook = (_, _) => throw new FixstepException(Status.BadFile, "not mine");
            ((ProbeGame)match.Sessions[1].Game).Hook = (_, _) => throw new TimeoutException();
            Expect.Throws<TimeoutException>(() => match.Run(3));
            Expect.Equal(match.Sessions[0].Status, SessionStatus.Refused);
            Expect.True(match.Sessions[0].Reason.Contains("not mine"), match.Sessions[0].Reason);
            Expect.Equal(match.Sessions[1].Status, SessionStatus.Lost);
        }

        public static void TheHostsHooksDecideWhatCounts()
        {
            LockstepHost host = null;
            LockstepOptions options = Short;
            options.Permit = (World world, uint player, in Command command) => command.Type == CommandType.SetGravity
                ? player == 0
                : throw new FixstepException(Status.InvalidValue, "only gravity");
            options.PermitBytes = (world, player, bytes, isOrder) => !isOrder || bytes.Length == 2;
            options.Director = world =>
            {
                if (world.Tick != 50) return;
                world.Add(new BodyDef { Name = "prize", Position = new Vec2(0, 40), Shape = Shape.Circle(1) });
                host.SendOrder(new byte[] { 7 });
            };
            using var match = new LocalMatch(options, () => new ProbeGame { Reacts = true }) { MayPlay = () => false };
            host = match.Host;
            match.Edit = (LockstepSession session, ref PlayerInput input) =>
            {
                if (session.InputTick == 20) input.Commands = new[] { Command.SetGravity(new Vec2(0, -1)) };
                if (session.Player == 0) return;
                if (session.InputTick == 30) input.Orders = new[] { new byte[] { 1, 2 }, new byte[] { 3 } };
                if (session.InputTick == 40) input.Commands = new[] { Command.RemoveBody(host.World.FindByKey(1)) };
            };
            match.Run(8);
            Expect.Equal((host.Started, host.World.Tick), (true, 0UL));
            match.MayPlay = null;
            match.Run(200);
            match.ExpectAllEndAlike();
            Expect.Equal(
                string.Join("|", match.Notices.Where(n => n.Kind == NoticeKind.CommandRefused).Select(n => n.Text)),
                "set_gravity: not permitted|order: not permitted|remove_body: only gravity");
            var game = (ProbeGame)match.Sessions[0].Game;
            Expect.Equal(string.Join(" ", game.Given), "[20, SetGravity] [30, 01-02] [50, 07]");
            World seen = match.Sessions[0].World;
            Expect.Equal(seen.GetState(seen.FindByName("prize")).Velocity, new Vec2(5, 0));
        }

        public static void TurnsSpectatorsAndARestart()
        {
            var options = new LockstepOptions { TurnBased = true, MaxSpectators = 1, SpectatorToken = "ticket" };
            using var match = new LocalMatch(options, () => new ProbeGame());
            LockstepSession watcher = match.Join(new ProbeGame(), new() { Token = "ticket", Spectate = true });
            match.Edit = (LockstepSession _, ref PlayerInput input) => input = default;
            match.Run(5);
            Expect.Equal((match.Host.Turn, match.Sessions[1].Turn, watcher.Player), (0U, 0U, LockstepGame.NoSeat));
            match.Edit = (LockstepSession session, ref PlayerInput input) =>
                input.Bytes = new byte[1 - session.Player % 2];
            match.Run(30);
            Expect.Equal((match.Host.Turn, match.Host.World.Tick), (1U, 10UL));
            var spectators = new SpectatorStatus[2];
            var bodies = new BodyId[2];
            Expect.Equal((match.Host.GetSpectators(spectators), spectators[0].Connection), (1, 2U));
            Expect.Equal((match.Sessions[1].GetOwnBodies(bodies), bodies[0]), (1, match.Host.World.FindByKey(2)));

            ulong revision = match.Host.SeatsRevision;
            match.Host.SetInputDelay(0, 9);
            match.Host.Pause();
            match.Host.KickSpectator(2, "enough");
            string token = match.Host.HandOver(1);
            match.Run(2);
            Expect.True(match.Host.SeatsRevision != revision && match.Sessions[0].Paused, "it is paused");
            Expect.Equal((watcher.Reason, match.Sessions[1].Status), ("enough", SessionStatus.Refused));

            using LockstepHost old = match.Host;
            match.Host = new LockstepHost(old.World, old.Game, match.Options);
            match.Host.LoadSeats(old.SaveSeats());
            match.Sessions[0].Disconnect();
            Expect.Equal(match.Sessions[0].Status, SessionStatus.Lost);
            match.Sessions[0].Reconnect();
            LockstepSession heir = match.Join(new ProbeGame(), new() { Token = token });
            Expect.True(match.Host.Expects(heir.TakePackets()[0].Bytes), "the new token counts");
            heir.Reconnect();
            match.Host.Resume();
            match.Run(5);
            Expect.Equal((heir.Player, heir.Turn, heir.World.Tick), (1U, 1U, 10UL));
            Expect.Equal((match.Host.GetSeat(0).InputDelay, match.Host.GetSeat(1).Connection), (9U, 3U));
            match.Host.Kick(0, "rude");
            match.Host.Abandon("alone");
            match.Run(1);
            Expect.Equal((match.Sessions[0].Reason, heir.Reason, match.Host.Finished), ("rude", "alone", true));
        }

        public static void TheSyncTestFindsStateThatIsNotSaved()
        {
            using World world = LocalMatch.MakeWorld();
            var game = new ProbeGame();
            using var test = new SyncTest(world, game, depth: 4);
            for (int i = 0; i < 20; i++) Expect.Equal(test.Step(LocalMatch.Plan(0, world.Tick)), null);
            int unsaved = 0, before = game.Pushes;
            game.Hook = (method, _) => game.Pushes += method == "AfterStep" && world.Tick == 21 ? ++unsaved : 0;
            Expect.Equal(test.Step().ToString(), $"tick 21: pushes is {before + 2}, not {before + 1}");
        }

        public static void ASteadyTickMakesNoGarbage()
        {
            using var match = new LocalMatch(new LockstepOptions
            {
                InputDelay = 0,
                MaxPrediction = 8,
                Permit = (World world, uint player, in Command command) => true,
                PermitBytes = (world, player, bytes, isOrder) => true,
            }, () => new PlainBytesGame());
            Command[] commands = { Command.SetGravity(default) };
            byte[][] orders = { new byte[3] };
            match.Edit = (LockstepSession _, ref PlayerInput input) =>
                (input.Commands, input.Orders) = (commands, orders);
            match.Run(100);
            long before = GC.GetAllocatedBytesForCurrentThread();
            match.Run(1000);
            Expect.Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
            Expect.True(match.Host.World.Tick > 1000 && match.Sessions[0].Rollbacks > 500, "it played and rolled back");
        }

        public static void MisuseThrows()
        {
            using World world = LocalMatch.MakeWorld();
            LockstepSeat[] seats = { new("a") };
            foreach (LockstepOptions bad in new LockstepOptions[]
            {
                default,
                new() { Seats = seats, PlayersToStart = 0 },
                new() { Seats = seats, Timeout = TimeSpan.FromDays(50) },
                new() { Seats = seats, InputDeadline = TimeSpan.MaxValue },
                new() { Seats = seats, TurnBased = true, TurnTimeout = TimeSpan.FromSeconds(-1) },
            })
                Expect.Throws<FixstepException>(() => new LockstepHost(world, new LockstepGame(), bad).Dispose());

            using var match = new LocalMatch(Short, () => new ProbeGame());
            match.Run(10);
            LockstepSession session = match.Sessions[0];
            var game = (ProbeGame)session.Game;
            var input = new PlayerInput { Bytes = new byte[5000] };
            Expect.Equal(Expect.Throws<FixstepException>(() => session.Advance(input)).Status, Status.LimitExceeded);
            game.Hook = (method, _) => game.Pushes += method == "AfterStep" && session.Advance() ? 1 : 0;
            Expect.Equal(Expect.Throws<FixstepException>(() => session.Advance()).Status, Status.InvalidState);
            game.Hook = (_, _) => session.Dispose();
            Expect.True(session.Advance(), "disposal waits for the tick");
            Expect.Throws<ObjectDisposedException>(() => session.Advance());
            match.Sessions.Remove(session);
            match.Sessions[0].World.Dispose();
            Expect.Throws<ObjectDisposedException>(() => match.Sessions[0].Advance());
        }

        /// <summary>Under Mono, GameState.Load makes garbage of its own.</summary>
        private sealed class PlainBytesGame : PushGame
        {
            private readonly byte[] saved = new byte[4];

            public override void Load(ReadOnlySpan<byte> bytes) => Pushes = BitConverter.ToInt32(bytes);

            public override ReadOnlySpan<byte> Save()
            {
                BitConverter.TryWriteBytes(saved, Pushes);
                return saved;
            }
        }

        /// <summary>Notes what it is given, and calls Hook in each method. A turn lasts ten ticks.</summary>
        private sealed class ProbeGame : PushGame
        {
            public Action<string, World> Hook { get; set; } = (_, _) => { };
            public bool Reacts { get; set; }
            public List<ulong> Confirmed { get; } = new();
            public Dictionary<(ulong, uint), bool> Present { get; } = new();
            public SortedDictionary<ulong, string> Given { get; } = new();
            public int Guesses { get; private set; }
            public int Touches { get; private set; }

            public override void BeforeStep(World world, TickInputs inputs)
            {
                base.BeforeStep(world, inputs);
                for (uint seat = 0; seat < inputs.PlayerCount; seat++)
                {
                    Present[(inputs.Tick, seat)] = inputs.IsPresent(seat) && !inputs.IsFilledIn(seat);
                    Guesses += inputs.IsGuess(seat) ? 1 : 0;
                    foreach (Command command in inputs.GetCommands(seat)) Given[inputs.Tick] = command.Type.ToString();
                    Note(inputs.Tick, inputs.GetOrders(seat));
                }
                Note(inputs.Tick, inputs.HostOrders);
                Hook(nameof(BeforeStep), world);
            }

            public override void AfterStep(World world) => Hook(nameof(AfterStep), world);

            public override void ReactToStep(World world, List<Command> commands)
            {
                if (Reacts && world.Tick == 120)
                    commands.Add(Command.SetVelocity(world.FindByName("prize"), new(5, 0)));
                Hook(nameof(ReactToStep), world);
            }

            public override bool IsAtRest(World world) => world.Tick % 10 == 0;
            public override uint SeatToMove(World world) => (uint)(world.Tick / 10 % 2);

            public override ReadOnlySpan<byte> Save()
            {
                Hook(nameof(Save), null);
                return base.Save();
            }

            public override void Load(ReadOnlySpan<byte> bytes)
            {
                Hook(nameof(Load), null);
                base.Load(bytes);
            }

            public override void OnEvents(ulong tick, ReadOnlySpan<WorldEvent> events, Certainty certainty)
            {
                if (certainty == Certainty.Confirmed) Confirmed.Add(tick);
                Touches += events.ToArray().Count(each => each.Type == WorldEventType.ContactBegin);
                Hook(nameof(OnEvents), null);
            }

            private void Note(ulong tick, OrderList orders)
            {
                for (int i = 0; i < orders.Count; i++) Given[tick] = BitConverter.ToString(orders[i].ToArray());
            }
        }
    }
}
