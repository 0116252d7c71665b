using System;

namespace Fixstep
{
    public delegate bool CommandPermit(World world, uint player, in Command command);
    public delegate bool BytesPermit(World world, uint player, ReadOnlySpan<byte> bytes, bool isOrder);

    public unsafe struct LockstepSeat
    {
        /// <summary>The secret that claims the seat: 1 to 128 bytes, unique.</summary>
        public string Token;
        /// <summary>The ones that its player may move.</summary>
        public BodyId[] Bodies;
        /// <summary>Null: the match's.</summary>
        public uint? InputDelay;

        public LockstepSeat(string token, params BodyId[] bodies) =>
            (Token, Bodies, InputDelay) = (token, bodies, null);

        internal readonly NativeSeat ToNative(Arena arena)
        {
            var c = new NativeSeat { Size = (uint)sizeof(NativeSeat), Token = (ulong)arena.Copy(Token) };
            c.Bodies = (ulong)arena.CopyAll(Bodies);
            c.BodyCount = (uint)(Bodies?.Length ?? 0);
            c.InputDelay = Marshalling.Put(ref c.Fields, SeatBits.InputDelay, InputDelay);
            return c;
        }
    }

    /// <summary>A null option takes its default. docs/lockstep.md gives each one's meaning.</summary>
    public unsafe struct LockstepOptions
    {
        public LockstepSeat[] Seats;
        public bool OpenSeats;
        public uint? PlayersToStart;
        public ulong GameVersion;
        public uint? InputDelay;
        /// <summary>0 is strict lockstep.</summary>
        public uint MaxPrediction;
        public ulong? LastTick;
        public TimeSpan? Timeout;
        public uint? MaxTicksPerSecond;
        public uint? MaxInputBytes;
        public uint? MaxRecoveries;
        /// <summary>A FixstepException from this or the next only refuses what it was asked about.</summary>
        public CommandPermit Permit;
        public BytesPermit PermitBytes;
        /// <summary>Runs on the host alone, first in each tick. Its commands are sent to every player.</summary>
        public Action<World> Director;
        public Fixed? MaxSpeed;
        public uint? MaxCommandsPerBody;
        /// <summary>With Timeout.InfiniteTimeSpan the host waits for every input.</summary>
        public TimeSpan? InputDeadline;
        public bool? AdaptInputDelay;
        public uint MaxSpectators;
        public string SpectatorToken;
        public bool TurnBased;
        public TimeSpan? TurnTimeout;

        internal readonly NativeHostOptions ToNative(Arena arena)
        {
            var c = new NativeHostOptions
            {
                Size = (uint)sizeof(NativeHostOptions),
                Seats = (ulong)arena.CopyAll(Seats, (seat, memory) => seat.ToNative(memory)),
                SeatCount = (uint)(Seats?.Length ?? 0),
                Ask = (uint)(RequestKind.MayPlay | If(Permit, RequestKind.Permit) |
                    If(PermitBytes, RequestKind.PermitBytes) | If(Director, RequestKind.Director)),
                OpenSeats = Native.Flag(OpenSeats),
                PlayersToStart = (uint)NotZero(PlayersToStart, nameof(PlayersToStart)),
                GameVersion = GameVersion,
                MaxPrediction = MaxPrediction,
                TimeoutMs = Narrow(NotZero(Milliseconds(Timeout, nameof(Timeout)), nameof(Timeout))),
                MaxTicksPerSecond = (uint)NotZero(MaxTicksPerSecond, nameof(MaxTicksPerSecond)),
                MaxInputBytes = (uint)NotZero(MaxInputBytes, nameof(MaxInputBytes)),
                MaxCommandsPerBody = (uint)NotZero(MaxCommandsPerBody, nameof(MaxCommandsPerBody)),
                KeepInputDelay = Native.Flag(AdaptInputDelay == false),
                MaxSpectators = MaxSpectators,
                SpectatorToken = (ulong)arena.Copy(SpectatorToken),
                TurnBased = Native.Flag(TurnBased),
                TurnTimeoutMs = NotZero(Milliseconds(TurnTimeout, nameof(TurnTimeout)), nameof(TurnTimeout)),
            };
            c.InputDelay = Marshalling.Put(ref c.Fields, HostBits.InputDelay, InputDelay);
            c.LastTick = Marshalling.Put(ref c.Fields, HostBits.LastTick, LastTick);
            c.MaxRecoveries = Marshalling.Put(ref c.Fields, HostBits.MaxRecoveries, MaxRecoveries);
            c.MaxSpeed = Marshalling.Put(ref c.Fields, HostBits.MaxSpeed, MaxSpeed);
            if (InputDeadline == null) return c;
            c.Fields |= HostBits.InputDeadlineMs;
            c.InputDeadlineMs = InputDeadline == System.Threading.Timeout.InfiniteTimeSpan
                ? Native.NoDeadline
                : Narrow(Milliseconds(InputDeadline, nameof(InputDeadline)).Value);
            return c;
        }

        private static RequestKind If(Delegate hook, RequestKind kind) => hook != null ? kind : RequestKind.None;

        /// <summary>C would take a zero for the default.</summary>
        private static ulong NotZero(ulong? value, string name) =>
            value != 0 ? value ?? 0 : throw new FixstepException(Status.OutOfRange, name + ": must be above 0");

        private static ulong? Milliseconds(TimeSpan? time, string name) => time < TimeSpan.Zero
            ? throw new FixstepException(Status.OutOfRange, name + ": must not be negative")
            : (ulong?)(time?.Ticks / TimeSpan.TicksPerMillisecond);

        /// <summary>A time that is cut to this is still too long for the host, which names its limit.</summary>
        private static uint Narrow(ulong milliseconds) => (uint)Math.Min(milliseconds, int.MaxValue);
    }

    internal static class SeatBits
    {
        public const ulong InputDelay = 1 << 0;
    }

    internal static class HostBits
    {
        public const ulong InputDelay = 1 << 0;
        public const ulong LastTick = 1 << 1;
        public const ulong MaxRecoveries = 1 << 2;
        public const ulong MaxSpeed = 1 << 3;
        public const ulong InputDeadlineMs = 1 << 4;
    }
}
