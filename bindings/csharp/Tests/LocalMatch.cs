using System;
using System.Collections.Generic;

namespace Fixstep.Tests
{
    /// <summary>A player's one byte is a button that pushes their puck towards the other.</summary>
    internal class PushGame : LockstepGame
    {
        private Score score;

        public int Pushes { get => score.Pushes; set => score.Pushes = value; }

        public override void BeforeStep(World world, TickInputs inputs)
        {
            for (uint seat = 0; seat < inputs.PlayerCount; seat++)
            {
                if (inputs.GetBytes(seat).IsEmpty) continue;
                world.Apply(Command.ApplyForce(world.FindByKey(seat + 1), new Vec2(seat == 0 ? 20 : -20, 0)));
                score.Pushes++;
            }
        }

        public override ReadOnlySpan<byte> Save() => GameState.Save(score);
        public override void Load(ReadOnlySpan<byte> bytes) => score = GameState.Load<Score>(bytes);

        private struct Score : IGameState
        {
            public int Pushes;

            public void Fields(StateFields io) => io.Field("pushes", ref Pushes);
        }
    }

    /// <summary>A host and its players on a made-up network. A player's connection is its place in the list.</summary>
    internal sealed class LocalMatch : IDisposable
    {
        private const double Elapsed = 1.0 / 60;
        private static readonly byte[] Pressed = { 1 };

        private readonly Queue<(int Due, bool Up, uint Connection, byte[] Bytes)> flying = new();
        private int frame, unreliable;

        public LocalMatch(LockstepOptions options, Func<PushGame> makeGame = null)
        {
            makeGame ??= () => new PushGame();
            World world = MakeWorld();
            options.Seats = new LockstepSeat[] { new("a", world.FindByKey(1)), new("b", world.FindByKey(2)) };
            Options = options;
            Host = new LockstepHost(world, makeGame(), options);
            Join(makeGame(), new LockstepSessionOptions { Token = "a" });
            Join(makeGame(), new LockstepSessionOptions { Token = "b" });
        }

        public delegate void InputEdit(LockstepSession session, ref PlayerInput input);

        public LockstepOptions Options { get; }
        public LockstepHost Host { get; set; }
        public List<LockstepSession> Sessions { get; } = new();
        public List<LockstepNotice> Notices { get; } = new();
        /// <summary>In frames. Any delay also loses every seventh unreliable packet.</summary>
        public int Delay { get; set; }
        public InputEdit Edit { get; set; }
        public Func<bool> MayPlay { get; set; }

        public static World MakeWorld()
        {
            var world = new World();
            world.Add(new BodyDef { Key = 1, Position = new Vec2(-3, 0), Shape = Shape.Circle(1) });
            world.Add(new BodyDef { Key = 2, Position = new Vec2(3, 0), Shape = Shape.Circle(1) });
            return world;
        }

        public static PlayerInput Plan(uint seat, ulong tick) =>
            new() { Bytes = (tick / 9 + seat) % 3 != 0 ? Pressed : null };

        public LockstepSession Join(PushGame game, in LockstepSessionOptions options)
        {
            Sessions.Add(new LockstepSession(new World(), game, options));
            return Sessions[Sessions.Count - 1];
        }

        public void Run(int frames)
        {
            for (int end = frame + frames; frame < end; frame++)
            {
                while (flying.Count > 0 && flying.Peek().Due <= frame)
                {
                    (_, bool up, uint connection, byte[] bytes) = flying.Dequeue();
                    Deliver(up, connection, bytes);
                }
                for (int i = 0; i < Sessions.Count; i++) RunPlayer(Sessions[i], (uint)i, Elapsed);
                Host.Update(Elapsed, MayPlay);
                foreach (Packet packet in Host.TakePackets()) Send(false, packet.Connection, packet);
                foreach (LockstepNotice notice in Host.TakeNotices()) Notices.Add(notice);
            }
        }

        public void ExpectAllEndAlike()
        {
            foreach (LockstepSession session in Sessions)
            {
                Expect.Equal(session.Status, SessionStatus.Finished, session.Reason);
                Expect.Equal(session.World.Hash, Host.World.Hash);
                Expect.Equal(((PushGame)session.Game).Pushes, ((PushGame)Host.Game).Pushes);
            }
        }

        public void Dispose()
        {
            foreach (PolledObject each in new List<PolledObject>(Sessions) { Host })
            {
                each.World.Dispose();
                each.Dispose();
            }
        }

        private void RunPlayer(LockstepSession session, uint connection, double elapsed)
        {
            for (uint due = session.TicksDue(elapsed); due > 0; due--) session.Advance(ReadInput(session));
            session.Update(elapsed);
            foreach (Packet packet in session.TakePackets()) Send(true, connection, packet);
        }

        private PlayerInput ReadInput(LockstepSession session)
        {
            PlayerInput input = Plan(session.Player, session.InputTick);
            Edit?.Invoke(session, ref input);
            return input;
        }

        private void Send(bool up, uint connection, Packet packet)
        {
            if (Delay == 0) Deliver(up, connection, packet.Bytes);
            else if (packet.Reliable || ++unreliable % 7 != 0)
                flying.Enqueue((frame + Delay, up, connection, packet.Bytes.ToArray()));
        }

        private void Deliver(bool up, uint connection, ReadOnlySpan<byte> bytes)
        {
            if (up) Host.Receive(connection, bytes);
            else Sessions[(int)connection].Receive(bytes);
        }
    }
}
