using System;

namespace Fixstep
{
    /// <summary>A generational handle. The default one names no body.</summary>
    public readonly struct BodyId : IEquatable<BodyId>
    {
        public readonly ulong Bits;

        public BodyId(ulong bits) => Bits = bits;

        /// <summary>Small and unique among the living, so it can index the game's own arrays.</summary>
        public int Index => unchecked((int)Bits);
        public bool IsNull => Bits == 0;

        public static bool operator ==(BodyId a, BodyId b) => a.Bits == b.Bits;
        public static bool operator !=(BodyId a, BodyId b) => a.Bits != b.Bits;
        public bool Equals(BodyId other) => Bits == other.Bits;
        public override bool Equals(object obj) => obj is BodyId other && Equals(other);
        public override int GetHashCode() => Index;
        public override string ToString() => $"body {Index}.{Bits >> 32}";
    }

    /// <summary>A generational handle. The default one names no joint.</summary>
    public readonly struct JointId : IEquatable<JointId>
    {
        public readonly ulong Bits;

        public JointId(ulong bits) => Bits = bits;

        /// <summary>Small and unique among the living, so it can index the game's own arrays.</summary>
        public int Index => unchecked((int)Bits);
        public bool IsNull => Bits == 0;

        public static bool operator ==(JointId a, JointId b) => a.Bits == b.Bits;
        public static bool operator !=(JointId a, JointId b) => a.Bits != b.Bits;
        public bool Equals(JointId other) => Bits == other.Bits;
        public override bool Equals(object obj) => obj is JointId other && Equals(other);
        public override int GetHashCode() => Index;
        public override string ToString() => $"joint {Index}.{Bits >> 32}";
    }
}
