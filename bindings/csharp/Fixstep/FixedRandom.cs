namespace Fixstep
{
    /// <summary>The engine's seeded generator. It is a value: copy it, or save its state, to roll it back.</summary>
    public unsafe struct FixedRandom
    {
        public ulong State;

        public FixedRandom(ulong seed) => State = seed;

        public ulong NextBits()
        {
            ulong bits;
            fixed (ulong* state = &State) FixstepException.Check(Native.fxs_random_bits(state, &bits));
            return bits;
        }

        /// <summary>From low up to and including high.</summary>
        public long NextInt(long low, long high)
        {
            long value;
            fixed (ulong* state = &State) FixstepException.Check(Native.fxs_random_int(state, low, high, &value));
            return value;
        }

        /// <summary>From low up to but not including high.</summary>
        public Fixed NextFixed(Fixed low, Fixed high)
        {
            Fixed value;
            fixed (ulong* state = &State)
                FixstepException.Check(Native.fxs_random_fixed(state, low.Raw, high.Raw, &value));
            return value;
        }

        public Vec2 NextUnitVector()
        {
            Vec2 value;
            fixed (ulong* state = &State) FixstepException.Check(Native.fxs_random_unit_vector(state, &value));
            return value;
        }
    }
}
