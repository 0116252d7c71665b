using System;

namespace Fixstep
{
    /// <summary>The engine refused a call. The message reads "field: cause".</summary>
    public sealed class FixstepException : Exception
    {
        public FixstepException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }

        internal static unsafe void Check(Status status)
        {
            if (status != Status.Ok) throw new FixstepException(status, Native.Text((ulong)Native.fxs_last_error()));
        }
    }
}
