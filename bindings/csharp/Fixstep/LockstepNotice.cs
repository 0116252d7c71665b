using System;

namespace Fixstep
{
    public enum NoticeKind : uint
    {
        Joined = 0,
        Started = 1,
        Dropped = 2,
        Refused = 3,
        CommandRefused = 4,
        Desync = 5,
        Recovered = 6,
        Finished = 7,
        Paused = 8,
        Resumed = 9,
    }

    /// <summary>Something that a game may want to show or log.</summary>
    public sealed unsafe class LockstepNotice
    {
        private LockstepNotice(in NativeNotice c)
        {
            Kind = (NoticeKind)c.Kind;
            Tick = c.Tick;
            Player = c.Player != LockstepGame.NoSeat ? c.Player : (uint?)null;
            Text = Native.Text(c.Text);
            Desync = Desync.FromNative((NativeDesync*)c.Desync);
        }

        public NoticeKind Kind { get; }
        public ulong Tick { get; }
        /// <summary>The seat that it is about, if any.</summary>
        public uint? Player { get; }
        public string Text { get; }
        /// <summary>On the host, with NoticeKind.Desync. Otherwise null.</summary>
        public Desync Desync { get; }

        internal static LockstepNotice[] FromNative(NativeNotice* lent, uint count)
        {
            LockstepNotice[] notices = count == 0 ? Array.Empty<LockstepNotice>() : new LockstepNotice[count];
            for (int i = 0; i < notices.Length; i++) notices[i] = new LockstepNotice(lent[i]);
            return notices;
        }
    }

    /// <summary>The expected and the actual state, at the first tick where they differ.</summary>
    public sealed unsafe class Desync
    {
        private readonly string text;

        private Desync(in NativeDesync c)
        {
            text = Native.Text(c.Text);
            Tick = c.Tick;
            Difference = Read(c.Difference);
            GameDifference = Read(c.GameDifference);
            GameByte = c.HasGameByte != 0 ? c.GameByte : (ulong?)null;
            (ExpectedSnapshot, ActualSnapshot) = (Copy(c.ExpectedSnapshot), Copy(c.ActualSnapshot));
            (ExpectedGameBytes, ActualGameBytes) = (Copy(c.ExpectedGameBytes), Copy(c.ActualGameBytes));
        }

        /// <summary>The count after the step.</summary>
        public ulong Tick { get; }
        /// <summary>In the worlds, or null. ValueA is the expected one.</summary>
        public Difference Difference { get; }
        /// <summary>In the game's named fields, or null.</summary>
        public Difference GameDifference { get; }
        /// <summary>The offset of the first difference in the game's own bytes.</summary>
        public ulong? GameByte { get; }
        public byte[] ExpectedSnapshot { get; }
        public byte[] ActualSnapshot { get; }
        public byte[] ExpectedGameBytes { get; }
        public byte[] ActualGameBytes { get; }

        /// <summary>One line, such as: tick 41: body "cue": velocity is [1, 0], not [2, 0].</summary>
        public override string ToString() => text;

        internal static Desync FromNative(NativeDesync* c) => c != null ? new Desync(*c) : null;

        private static Difference Read(ulong c) => c != 0 ? Difference.FromNative(*(NativeDifference*)c) : null;
        private static byte[] Copy(in NativeBytes c) => Native.Bytes(c.Bytes, c.ByteCount).ToArray();
    }

    /// <summary>One connection's quality over the last few seconds. All zeros until it is measured.</summary>
    public readonly struct LinkStats
    {
        /// <summary>The round trip, with the time that packets wait for each side's next Update.</summary>
        public readonly double PingMs;
        public readonly double JitterMs;
        /// <summary>The share of the other side's unreliable packets that were lost, from 0 to 1.</summary>
        public readonly double LossIn;
        public readonly double LossOut;
    }
}
