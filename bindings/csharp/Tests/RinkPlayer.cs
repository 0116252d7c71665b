using System;
using System.Collections.Generic;
using System.Diagnostics;

namespace Fixstep.Tests
{
    /// <summary>The rules of examples/online/rink.hpp.</summary>
    internal sealed class Rink : LockstepGame
    {
        public const ulong PuckKey = 100;

        private State state = new();

        public IReadOnlyList<long> Touches => state.Touches;

        public override void BeforeStep(World world, TickInputs inputs)
        {
            for (uint seat = 0; seat < inputs.PlayerCount; seat++)
            {
                if (inputs.GetBytes(seat).IsEmpty) continue;
                byte held = inputs.GetBytes(seat).ToArray()[0];
                var push = new Vec2((held & 1) != 0 ? 20 : -20, (held & 2) != 0 ? 20 : -20);
                world.Apply(Command.ApplyForce(world.FindByKey(seat + 1), push));
            }
        }

        public override void AfterStep(World world)
        {
            foreach (WorldEvent each in world.GetEvents().ToArray())
            {
                if (each.Type == WorldEventType.ContactBegin && each.B.Key == PuckKey && each.A.Key != 0)
                    state.Touches[each.A.Key - 1]++;
            }
        }

        public override ReadOnlySpan<byte> Save() => GameState.Save(state);
        public override void Load(ReadOnlySpan<byte> bytes) => state = GameState.Load<State>(bytes);

        private sealed class State : IGameState
        {
            public long[] Touches = new long[3];

            public void Fields(StateFields io) =>
                io.Field("touches", ref Touches, (StateFields items, ref long count) => items.Field(null, ref count));
        }
    }

    /// <summary>The C# player of tests/online. It prints what examples/online/player.cpp does.</summary>
    internal static class RinkPlayer
    {
        internal static int Play(string address, string token, string certificate)
        {
            var game = new Rink();
            using var world = new World();
            using var session = new LockstepSession(world, game, new LockstepSessionOptions { Token = token });
            using var client = new NetClient(session, new NetClientOptions
            {
                Address = address,
                TrustedCertificates = certificate,
                Patience = TimeSpan.FromMinutes(1),
            });

            for (var clock = Stopwatch.StartNew(); !client.Done;)
            {
                client.Receive(TimeSpan.FromMilliseconds(2));
                double elapsed = clock.Elapsed.TotalSeconds;
                clock.Restart();
                for (uint due = session.TicksDue(elapsed); due > 0; due--)
                    session.Advance(new PlayerInput { Bytes = new[] { (byte)(session.InputTick / 25 % 4) } });
                session.Update(elapsed);
                client.Send();
            }

            Expect.Equal(session.Status, SessionStatus.Finished, client.Reason + session.Reason);
            Console.WriteLine($"hash {world.Hash}\ntouches {string.Join(" ", game.Touches)}");
            Console.WriteLine($"rollbacks {session.Rollbacks}");
            return 0;
        }
    }
}
