using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Fixstep.Tests
{
    internal static class FixedTests
    {
        private delegate long Binary(long a, long b);

        public static void OperatorsGiveTheEnginesBits()
        {
            Binary add = Engine<Binary>("fxs_add"), subtract = Engine<Binary>("fxs_sub");
            Binary multiply = Engine<Binary>("fxs_mul"), divide = Engine<Binary>("fxs_div");
            Binary ratio = Engine<Binary>("fxs_ratio");
            foreach ((long a, long b) in Pairs())
            {
                Fixed x = Fixed.FromRaw(a), y = Fixed.FromRaw(b);
                var managed = ((x + y).Raw, (x - y).Raw, (x * y).Raw, (x / y).Raw, Fixed.Ratio(a, b).Raw);
                Expect.Equal(managed, (add(a, b), subtract(a, b), multiply(a, b), divide(a, b), ratio(a, b)), (a, b));
            }
        }

        public static void ConversionsGiveTheEnginesBits()
        {
            var fromDouble = Engine<Func<double, long>>("fxs_from_double");
            var toDouble = Engine<Func<long, double>>("fxs_to_double");
            Binary ratio = Engine<Binary>("fxs_ratio");
            foreach (long raw in Edges().Concat(Seeded(1).Take(20_000)))
            {
                Expect.Equal(Fixed.FromRaw(raw).ToDouble(), toDouble(raw), raw);
                Expect.Equal(((Fixed)raw).Raw, ratio(raw, 1), raw);
                // Halves and quarters of a step, and any bits at all: infinities and NaNs among them.
                double steps = raw * Fixed.Epsilon.ToDouble();
                foreach (double value in new[] { steps, steps / 2, steps / 4, BitConverter.Int64BitsToDouble(raw) })
                    Expect.Equal(Fixed.FromDouble(value).Raw, fromDouble(value), value);
            }
            Expect.Equal(Fixed.FromDouble(double.NegativeInfinity), Fixed.MinValue);
            Expect.Equal(Fixed.Ratio(-7, 2).ToInt(), -3);
            Expect.Equal(Fixed.Ratio(-7, 2).ToFloat(), -3.5f);
        }

        public static void TextIsExact()
        {
            Expect.Equal(Fixed.Parse("8.5E-1"), Fixed.Ratio(85, 100));
            Expect.Equal(new Vec2(Fixed.Ratio(-85, 100), 3).ToString(), "(-0.85, 3)");
            foreach (Fixed value in Edges().Select(Fixed.FromRaw)) Expect.Equal(Fixed.Parse(value.ToString()), value);
            Expect.Equal(Expect.Throws<FixstepException>(() => Fixed.Parse("1,5")).Status, Status.InvalidValue);
        }

        public static void VectorsAndFunctions()
        {
            Vec2 v = new(3, 4), w = new(1, 2);
            Expect.Equal(((2 * v) - (w / 2) + -w) * 2, new Vec2(9, 10));
            Expect.Equal((v.Length, Vec2.Dot(v, w), Vec2.Cross(v, w)), (5, 11, 2));
            Expect.Near(v.Normalized().Y, 0.8);
            Expect.Near(v.Rotated(Fixed.Pi / 2).X, -4);
            Expect.Near(FixedMath.Atan2(1, -2), Math.Atan2(1, -2));
            Expect.Equal((FixedMath.Pow(2, 3), FixedMath.Lerp(2, 6, Fixed.Ratio(1, 4))), (8, 3));
            Expect.Equal((FixedMath.Clamp(9, 1, 5), FixedMath.Clamp(-9, 1, 5), FixedMath.Abs(-2)), (5, 1, 2));
            foreach (string name in "Floor Ceil Round Sqrt Sin Cos Tan Asin Acos Atan Exp Log".Split(' '))
            {
                object result = typeof(FixedMath).GetMethod(name).Invoke(null, new object[] { Fixed.Ratio(3, 4) });
                MethodInfo oracle = typeof(Math).GetMethod(name == "Ceil" ? "Ceiling" : name, new[] { typeof(double) });
                Expect.Near((Fixed)result, (double)oracle.Invoke(null, new object[] { 0.75 }));
            }
        }

        public static void AGeneratorIsAValue()
        {
            var random = new FixedRandom(0);
            FixedRandom copy = random;
            Expect.Equal(random.NextBits(), 0xE220A8397B1DCDAF); // SplitMix64's first output for this seed.
            Expect.Equal(copy.NextBits(), 0xE220A8397B1DCDAF);
            Expect.Equal(random.NextInt(7, 7), 7);
            Expect.Equal(random.NextFixed(2, 3).ToInt(), 2);
            Expect.Near(random.NextUnitVector().Length, 1);
        }

        private static T Engine<T>(string name) where T : Delegate =>
            (T)LayoutTests.Imports().Single(method => method.Name == name).CreateDelegate(typeof(T));

        private static IEnumerable<long> Edges() =>
            from bit in Enumerable.Range(0, 64)
            from offset in new long[] { -1, 0, 1 }
            from sign in new long[] { -1, 1 }
            select unchecked(((1L << bit) + offset) * sign);

        /// <summary>Of every magnitude, and often with low zeros, which make ties.</summary>
        private static IEnumerable<long> Seeded(ulong seed)
        {
            var random = new FixedRandom(seed);
            while (true)
            {
                long value = unchecked((long)random.NextBits()) >> (int)random.NextInt(0, 63);
                yield return value & (-1L << (int)Math.Max(0, random.NextInt(-32, 32)));
            }
        }

        private static IEnumerable<(long, long)> Pairs() =>
            Edges().SelectMany(_ => Edges(), (a, b) => (a, b))
                .Concat(Seeded(1).Zip(Seeded(2), (a, b) => (a, b)).Take(200_000));
    }
}
