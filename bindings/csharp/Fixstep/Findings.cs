namespace Fixstep
{
    public readonly struct SettleResult
    {
        internal SettleResult(ulong ticks, bool settled) => (Ticks, Settled) = (ticks, settled);

        /// <summary>How many steps were taken.</summary>
        public ulong Ticks { get; }
        /// <summary>False if the limit came first.</summary>
        public bool Settled { get; }
    }

    /// <summary>A command as a replay holds it.</summary>
    public readonly struct RecordedCommand
    {
        internal RecordedCommand(in Command command, ulong? due) => (Command, Due) = (command, due);

        public Command Command { get; }
        /// <summary>The tick that it was scheduled for, or null if it was applied at once.</summary>
        public ulong? Due { get; }
    }

    public sealed class Verdict
    {
        internal Verdict(in NativeVerdict c)
        {
            Status = (ReplayStatus)c.Status;
            Ticks = c.Ticks;
            FirstBadTick = c.HasFirstBadTick != 0 ? c.FirstBadTick : (ulong?)null;
            Message = Native.Text(c.Message);
        }

        public ReplayStatus Status { get; }
        /// <summary>The last tick that was read.</summary>
        public ulong Ticks { get; }
        public ulong? FirstBadTick { get; }
        public string Message { get; }
    }

    /// <summary>Where two worlds or replays first differ. A text is empty if they lack that detail.</summary>
    public sealed class Difference
    {
        private Difference(in NativeDifference c)
        {
            Tick = c.Tick;
            Body = c.Body;
            Key = c.Key;
            Name = Native.Text(c.Name);
            Field = Native.Text(c.Field);
            ValueA = Native.Text(c.ValueA);
            ValueB = Native.Text(c.ValueB);
            Reason = Native.Text(c.Reason);
            CommandA = Native.Text(c.CommandA);
            CommandB = Native.Text(c.CommandB);
        }

        public ulong Tick { get; }
        /// <summary>The null handle if the value does not belong to a body.</summary>
        public BodyId Body { get; }
        public ulong Key { get; }
        public string Name { get; }
        /// <summary>As a scene spells it: "velocity", "world.gravity".</summary>
        public string Field { get; }
        /// <summary>As JSON.</summary>
        public string ValueA { get; }
        public string ValueB { get; }
        public string Reason { get; }
        /// <summary>As JSON: the first command of that tick that the other replay lacks.</summary>
        public string CommandA { get; }
        public string CommandB { get; }

        internal static Difference FromNative(in NativeDifference c) => c.Found != 0 ? new Difference(c) : null;
    }
}
