using System;

namespace Fixstep
{
    /// <summary>
    /// A Q32.32 number with the engine's bits. Every operation rounds to nearest, ties away from zero, and saturates.
    /// The operators are managed code; <see cref="FixedMath"/> has the functions.
    /// </summary>
    public readonly struct Fixed : IEquatable<Fixed>, IComparable<Fixed>
    {
        private const int FractionBits = 32;
        private const long RawOne = 1L << FractionBits;

        /// <summary>A count of steps of 2^-32.</summary>
        public readonly long Raw;

        private Fixed(long raw) => Raw = raw;

        public static Fixed Zero => default;
        public static Fixed One => new(RawOne);
        public static Fixed Epsilon => new(1);
        public static Fixed MaxValue => new(long.MaxValue);
        /// <summary>Equal to -MaxValue, so negation is always exact.</summary>
        public static Fixed MinValue => new(-long.MaxValue);
        public static Fixed Pi => new(13_493_037_705);

        public static Fixed FromRaw(long raw) => raw == long.MinValue ? MinValue : new Fixed(raw);

        /// <summary>The nearest value to a fraction. Dividing by zero saturates, and 0 / 0 is 0.</summary>
        public static Fixed Ratio(long numerator, long denominator)
        {
            if (denominator == 0) return numerator == 0 ? Zero : Limit(numerator < 0);
            return Signed(Divide(Magnitude(numerator), Magnitude(denominator)), (numerator ^ denominator) < 0);
        }

        /// <summary>The nearest value. Infinities saturate, and NaN gives zero.</summary>
        public static Fixed FromDouble(double value)
        {
            const double TwoTo63 = 9223372036854775808.0;
            if (double.IsNaN(value)) return Zero;
            // Each step is exact, so no runtime's way of rounding can change the result.
            double scaled = value * RawOne;
            if (Math.Abs(scaled) >= TwoTo63) return Limit(scaled < 0);
            long whole = (long)scaled;
            double rest = scaled - whole;
            return new Fixed(whole + (rest >= 0.5 ? 1 : rest <= -0.5 ? -1 : 0));
        }

        /// <summary>Reads decimal text such as "0.85" exactly, whatever the culture.</summary>
        public static unsafe Fixed Parse(string text)
        {
            using var arena = Arena.Open();
            Fixed value;
            FixstepException.Check(Native.fxs_parse_fixed(arena.Copy(text), &value));
            return value;
        }

        public double ToDouble() => (double)Raw / RawOne;
        public float ToFloat() => (float)Raw / RawOne;
        /// <summary>Drops the fraction.</summary>
        public int ToInt() => (int)(Raw / RawOne);

        /// <summary>The shortest decimal text that reads back to the same bits.</summary>
        public override unsafe string ToString()
        {
            byte* text = stackalloc byte[Native.FixedChars];
            FixstepException.Check(Native.fxs_format_fixed(Raw, text, (nuint)Native.FixedChars));
            return Native.Text((ulong)text);
        }

        public static implicit operator Fixed(long whole) =>
            whole > int.MaxValue || whole <= int.MinValue ? Limit(whole < 0) : new Fixed(whole * RawOne);

        // Without these two, a cast would go through long and drop the fraction in silence.
        [Obsolete("Call Fixed.FromDouble, Fixed.Ratio or Fixed.Parse.", true)]
        public static explicit operator Fixed(double value) => FromDouble(value);
        [Obsolete("Call Fixed.Ratio or Fixed.Parse.", true)]
        public static explicit operator Fixed(decimal value) => FromDouble((double)value);

        public static Fixed operator -(Fixed a) => new(-a.Raw);
        public static Fixed operator -(Fixed a, Fixed b) => a + -b;
        public static Fixed operator /(Fixed a, Fixed b) => Ratio(a.Raw, b.Raw);
        public static Fixed operator *(Fixed a, Fixed b) =>
            Signed(Multiply(Magnitude(a.Raw), Magnitude(b.Raw)), (a.Raw ^ b.Raw) < 0);

        public static Fixed operator +(Fixed a, Fixed b)
        {
            long sum = unchecked(a.Raw + b.Raw);
            return ((a.Raw ^ sum) & (b.Raw ^ sum)) < 0 ? Limit(a.Raw < 0) : FromRaw(sum);
        }

        public static bool operator ==(Fixed a, Fixed b) => a.Raw == b.Raw;
        public static bool operator !=(Fixed a, Fixed b) => a.Raw != b.Raw;
        public static bool operator <(Fixed a, Fixed b) => a.Raw < b.Raw;
        public static bool operator >(Fixed a, Fixed b) => a.Raw > b.Raw;
        public static bool operator <=(Fixed a, Fixed b) => a.Raw <= b.Raw;
        public static bool operator >=(Fixed a, Fixed b) => a.Raw >= b.Raw;

        public bool Equals(Fixed other) => Raw == other.Raw;
        public override bool Equals(object obj) => obj is Fixed other && Equals(other);
        public override int GetHashCode() => Raw.GetHashCode();
        public int CompareTo(Fixed other) => Raw.CompareTo(other.Raw);

        private static Fixed Limit(bool negative) => negative ? MinValue : MaxValue;
        private static ulong Magnitude(long value) => unchecked((ulong)(value < 0 ? -value : value));

        private static Fixed Signed(ulong magnitude, bool negative) =>
            magnitude > long.MaxValue ? Limit(negative) : new Fixed(negative ? -(long)magnitude : (long)magnitude);

        /// <summary>a * b / 2^32, rounded. On overflow it gives some value above long.MaxValue.</summary>
        private static ulong Multiply(ulong a, ulong b)
        {
            ulong aLow = a & uint.MaxValue, aHigh = a >> 32, bLow = b & uint.MaxValue, bHigh = b >> 32;
            ulong whole = aHigh * bHigh;
            // Both are below 2^63, so this sum stays below 2^64.
            ulong rest = (aHigh * bLow) + (aLow * bHigh) + (((aLow * bLow) + (1UL << 31)) >> 32);
            return whole > int.MaxValue || rest > long.MaxValue ? ulong.MaxValue : (whole << 32) + rest;
        }

        /// <summary>a * 2^32 / b, rounded. On overflow it gives some value above long.MaxValue.</summary>
        private static ulong Divide(ulong a, ulong b)
        {
            ulong quotient = a / b, remainder = a % b;
            if (quotient > int.MaxValue) return ulong.MaxValue;
            // Long division, by as many bits at a time as the remainder has room for.
            int step = b <= 1UL << 32 ? 32 : b <= 1UL << 48 ? 16 : b <= 1UL << 56 ? 8 : 1;
            for (int done = 0; done < FractionBits; done += step)
            {
                remainder <<= step;
                quotient = (quotient << step) + (remainder / b);
                remainder %= b;
            }
            return quotient + (remainder >= b - (b / 2) ? 1UL : 0UL);
        }
    }
}
