using System;

namespace Fixstep
{
    public struct LockstepSessionOptions
    {
        /// <summary>The seat's secret. Without one the session asks for an open seat.</summary>
        public string Token;
        /// <summary>The host refuses a player whose number is not its own.</summary>
        public ulong GameVersion;
        /// <summary>Takes no seat. Token is then the host's SpectatorToken.</summary>
        public bool Spectate;
    }

    public enum SessionStatus : uint
    {
        Joining = 0,
        Waiting = 1,
        Playing = 2,
        Recovering = 3,
        Finished = 4,
        Lost = 5,
        Refused = 6,
    }

    /// <summary>One player's end of a match. The host's state replaces the world's and the game's.</summary>
    public sealed unsafe class LockstepSession : PolledObject
    {
        private readonly PacketList packets = new();

        public LockstepSession(World world, LockstepGame game, in LockstepSessionOptions options = default)
            : base(world, game)
        {
            using var arena = Arena.Open();
            var native = new NativeSessionOptions
            {
                Size = (uint)sizeof(NativeSessionOptions),
                Token = (ulong)arena.Copy(options.Token),
                GameVersion = options.GameVersion,
                Spectate = Native.Flag(options.Spectate),
            };
            ulong made;
            Check(Native.fxs_session_create(world.Handle, &native, &made));
            Handle = made;
        }

        public SessionStatus Status => (SessionStatus)Info().Status;
        /// <summary>Why the session is Lost or Refused.</summary>
        public string Reason => Native.Text(Info().Reason);
        /// <summary>It and the next two are known once the session has joined. A spectator's is NoSeat.</summary>
        public uint Player => Info().Player;
        public uint PlayerCount => Info().PlayerCount;
        public string Token => Native.Text(Info().Token);
        /// <summary>The world is final up to this tick count, and predicted beyond it.</summary>
        public ulong ConfirmedTick => Info().ConfirmedTick;
        /// <summary>The tick that the next input will act in, unless it is late.</summary>
        public ulong InputTick => Info().InputTick;
        /// <summary>How many ticks this player's inputs are ahead of the match.</summary>
        public uint Lead => Info().Lead;
        public ulong Rollbacks => Info().Rollbacks;
        /// <summary>How far the clock of TicksDue is into the next tick, from 0 to 1. Draw with it.</summary>
        public Fixed TickFraction => Info().TickFraction;
        public uint InputDelay => Info().InputDelay;
        public LinkStats Link => Info().Link;
        public bool Paused => Info().Paused != 0;
        /// <summary>In a turn-based match: the seat that may move now, AnySeat or NoSeat.</summary>
        public uint Turn => Info().Turn;

        /// <summary>Copies as many of the seat's bodies as the span holds, and returns how many there are.</summary>
        public int GetOwnBodies(Span<BodyId> bodies)
        {
            NativeSessionInfo info = Info();
            new Span<BodyId>((void*)info.OwnBodies, Math.Min((int)info.OwnBodyCount, bodies.Length)).CopyTo(bodies);
            return (int)info.OwnBodyCount;
        }

        public void Receive(ReadOnlySpan<byte> message)
        {
            fixed (byte* bytes = &Native.Start(message))
                Check(Native.fxs_session_receive(Handle, bytes, (nuint)message.Length));
            Serve();
        }

        /// <summary>Says that the connection has closed. The session is Lost, unless the match had ended.</summary>
        public void Disconnect()
        {
            Check(Native.fxs_session_disconnect(Handle));
            Serve();
        }

        /// <summary>A clock that keeps in step with the match. Call Advance as often as it says.</summary>
        public uint TicksDue(double elapsedSeconds)
        {
            uint due;
            Check(Native.fxs_session_ticks_due(Handle, elapsedSeconds, &due));
            return due;
        }

        /// <summary>
        /// Takes in what has arrived, rolls back if it must, and steps. False means that it has to wait and has not
        /// taken the input. After an exception from the game, the input was taken if InputTick has changed.
        /// </summary>
        public bool Advance(in PlayerInput input = default)
        {
            using (var arena = Arena.Open())
            {
                NativePlayerInput native = input.ToNative(arena);
                Check(Native.fxs_session_advance(Handle, &native));
            }
            return Serve();
        }

        /// <summary>Makes the packets that are due and watches for silence. Call it after Advance.</summary>
        public void Update(double elapsedSeconds) => Check(Native.fxs_session_update(Handle, elapsedSeconds));

        /// <summary>Asks for the same seat again, on a new connection.</summary>
        public void Reconnect() => Check(Native.fxs_session_reconnect(Handle));

        public PacketList TakePackets()
        {
            NativePacket* lent;
            uint count;
            Check(Native.fxs_session_take_packets(Handle, &lent, &count));
            return Keeping(packets.Fill(lent, count));
        }

        public LockstepNotice[] TakeNotices()
        {
            NativeNotice* lent;
            uint count;
            Check(Native.fxs_session_take_notices(Handle, (uint)sizeof(NativeNotice), &lent, &count));
            return Keeping(LockstepNotice.FromNative(lent, count));
        }

        private NativeSessionInfo Info()
        {
            NativeSessionInfo info;
            Check(Native.fxs_session_get_info(Handle, &info, (uint)sizeof(NativeSessionInfo)));
            return info;
        }
    }
}
