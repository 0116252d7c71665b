using System;
using System.Runtime.InteropServices;

namespace Fixstep
{
    /// <summary>The functions of fixstep.h, which Native.g.cs declares. They take only numbers and pointers.</summary>
    internal static unsafe partial class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_WEBGL || FIXSTEP_STATIC) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "fixstep";
#endif

        internal const int FixedChars = 23;
        internal const ulong NotScheduled = ulong.MaxValue;
        internal const uint NoDeadline = uint.MaxValue;

        internal static string Text(ulong address) => Marshal.PtrToStringUTF8((IntPtr)(void*)address);
        internal static ReadOnlySpan<byte> Bytes(ulong address, uint count) => new((void*)address, (int)count);
        internal static byte Flag(bool value) => value ? (byte)1 : (byte)0;
        /// <summary>A span's first item. Debian's Mono can neither pin nor index a ReadOnlySpan directly.</summary>
        internal static ref T Start<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);
    }

    internal static class QueryBits
    {
        public const ulong Mask = 1 << 0;
        public const ulong Sensors = 1 << 1;
    }

    internal static class CharacterBits
    {
        public const ulong MaxSlope = 1 << 0;
        public const ulong Gravity = 1 << 1;
    }
}
