using System;

namespace Fixstep
{
    /// <summary>The helpers of Marshalling.g.cs, and the few fields whose C form follows no general rule.</summary>
    internal static unsafe partial class Marshalling
    {
        /// <summary>Sets the bit if there is a value. Returns the value, or else zeros.</summary>
        internal static T Put<T>(ref ulong word, ulong bit, T? value) where T : struct
        {
            if (value.HasValue) word |= bit;
            return value.GetValueOrDefault();
        }

        internal static T Put<T>(ref ulong word, ulong bit, T value) where T : class
        {
            if (value != null) word |= bit;
            return value;
        }

        private static bool Has(ulong word, ulong bit) => (word & bit) != 0;

        private static T[] ReadValues<T>(ulong first, uint count) where T : unmanaged =>
            new Span<T>((void*)first, (int)count).ToArray();

        /// <summary>A newer library's structs may be longer, so each one's own size says where the next is.</summary>
        internal static T[] ReadStructs<TNative, T>(ulong first, uint count, Func<TNative, T> convert)
            where TNative : unmanaged
        {
            var values = new T[count];
            byte* item = (byte*)first;
            for (int i = 0; i < values.Length; i++, item += *(uint*)item) values[i] = convert(*(TNative*)item);
            return values;
        }

        private static void WriteIrregularFields(in BodyDef value, ref NativeBodyDef c, Arena arena)
        {
            if (value.Shape == null) return;
            if (value.Shapes != null) throw new ArgumentException("Give Shape or Shapes, not both.");
            c.Shapes = (ulong)arena.Copy(value.Shape.Value.ToNative(arena));
            c.ShapeCount = 1;
            c.Fields |= BodyBits.Shapes;
        }

        private static void WriteIrregularFields(in WorldSettings value, ref NativeSettings c, Arena _)
        {
            WorldBounds bounds = Put(ref c.Fields, WorldBits.Bounds, value.Bounds);
            (c.BoundsMin, c.BoundsMax, c.BoundsMode) = (bounds.Min, bounds.Max, (uint)bounds.Mode);
        }

        private static void ReadIrregularFields(in NativeSettings c, ref WorldSettings value) =>
            value.Bounds = new WorldBounds { Min = c.BoundsMin, Max = c.BoundsMax, Mode = (BoundsMode)c.BoundsMode };
    }
}
