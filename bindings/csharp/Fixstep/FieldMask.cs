namespace Fixstep
{
    /// <summary>Turns nullable values into the C API's values and bits, and back.</summary>
    internal struct FieldMask
    {
        public ulong Bits;

        public FieldMask(ulong bits) => Bits = bits;

        public T Put<T>(ulong bit, T? value) where T : struct
        {
            if (value.HasValue) Bits |= bit;
            return value.GetValueOrDefault();
        }

        public byte Put(ulong bit, bool? value) => Native.Flag(Put<bool>(bit, value));

        public readonly T? Get<T>(ulong bit, T value) where T : struct => (Bits & bit) != 0 ? value : (T?)null;
    }
}
