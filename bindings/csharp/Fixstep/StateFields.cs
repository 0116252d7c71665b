using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Fixstep
{
    /// <summary>Saves or loads one item of a list, which has no name: <c>io.Field(null, ref item)</c>.</summary>
    public delegate void ItemField<T>(StateFields io, ref T item);

    /// <summary>
    /// Saves or loads each field that it is given. A name has 1 to 64 printable ASCII characters. Save an enum as an
    /// int, and an optional value as a list of one item or none, to get the bytes that C++ gives.
    /// </summary>
    public sealed unsafe class StateFields : NativeObject
    {
        private const int NameRoom = 66;

        private static readonly UTF8Encoding WholeText = new(false, true);

        private readonly IntPtr nameBuffer = Marshal.AllocHGlobal(NameRoom);

        internal StateFields()
        {
            ulong made;
            Check(Native.fxs_state_create(&made));
            Handle = made;
        }

        ~StateFields() => Marshal.FreeHGlobal(nameBuffer);

        public bool IsLoading { get; private set; }

        public void Field(string name, ref bool value)
        {
            byte flag = Native.Flag(value);
            Check(Native.fxs_state_bool(Handle, Name(name), &flag));
            value = flag != 0;
        }

        public void Field(string name, ref int value)
        {
            fixed (int* at = &value) Check(Native.fxs_state_int32(Handle, Name(name), at));
        }

        public void Field(string name, ref long value)
        {
            fixed (long* at = &value) Check(Native.fxs_state_int64(Handle, Name(name), at));
        }

        public void Field(string name, ref uint value)
        {
            fixed (uint* at = &value) Check(Native.fxs_state_uint32(Handle, Name(name), at));
        }

        public void Field(string name, ref ulong value)
        {
            fixed (ulong* at = &value) Check(Native.fxs_state_uint64(Handle, Name(name), at));
        }

        public void Field(string name, ref Fixed value)
        {
            fixed (Fixed* at = &value) Check(Native.fxs_state_fixed(Handle, Name(name), at));
        }

        public void Field(string name, ref Vec2 value)
        {
            fixed (Vec2* at = &value) Check(Native.fxs_state_vec2(Handle, Name(name), at));
        }

        public void Field(string name, ref BodyId value) => value = new BodyId(HandleField(name, value.Bits));
        public void Field(string name, ref JointId value) => value = new JointId(HandleField(name, value.Bits));
        public void Field(string name, ref ParticleSystemId value) =>
            value = new ParticleSystemId(HandleField(name, value.Bits));
        public void Field(string name, ref ParticleId value) =>
            value = new ParticleId(HandleField(name, value.Bits));
        public void Field(string name, ref FixedRandom value) => Field(name, ref value.State);

        /// <summary>Null cannot be saved.</summary>
        public void Field(string name, ref string value)
        {
            using var arena = Arena.Open();
            int length = IsLoading ? 0 : WholeText.GetByteCount(value ?? throw new ArgumentNullException(name));
            byte* text = arena.Allocate<byte>(length);
            if (!IsLoading) WholeText.GetBytes(value, new Span<byte>(text, length));
            nuint size = (nuint)length;
            Check(Native.fxs_state_text(Handle, Name(name), &text, &size));
            if (IsLoading) value = Encoding.UTF8.GetString(text, (int)size);
        }

        /// <summary>Loading makes a new value.</summary>
        public void Field<T>(string name, ref T value) where T : IGameState, new()
        {
            Check(Native.fxs_state_begin_record(Handle, Name(name)));
            if (IsLoading) value = new T();
            value.Fields(this);
            Check(Native.fxs_state_end(Handle));
        }

        public void Field<T>(string name, ref List<T> items) where T : IGameState, new() =>
            Field(name, ref items, Records<T>.Item);

        /// <summary>Loading makes a new list.</summary>
        public void Field<T>(string name, ref List<T> items, ItemField<T> field)
        {
            int count = BeginList(name, IsLoading ? 0 : items.Count);
            if (IsLoading) items = new List<T>();
            for (int i = 0; i < count; i++)
            {
                T item = IsLoading ? default : items[i];
                field(this, ref item);
                if (IsLoading) items.Add(item);
            }
            Check(Native.fxs_state_end(Handle));
        }

        public void Field<T>(string name, ref T[] items) where T : IGameState, new() =>
            Field(name, ref items, Records<T>.Item);

        /// <summary>Loading makes a new array.</summary>
        public void Field<T>(string name, ref T[] items, ItemField<T> field)
        {
            int count = BeginList(name, IsLoading ? 0 : items.Length);
            if (IsLoading) items = new T[count];
            for (int i = 0; i < count; i++) field(this, ref items[i]);
            Check(Native.fxs_state_end(Handle));
        }

        internal void BeginSave()
        {
            IsLoading = false;
            Check(Native.fxs_state_begin_save(Handle));
        }

        internal void BeginLoad(ReadOnlySpan<byte> bytes)
        {
            IsLoading = true;
            fixed (byte* first = &Native.Start(bytes))
                Check(Native.fxs_state_begin_load(Handle, first, (nuint)bytes.Length));
        }

        internal ReadOnlySpan<byte> Finish()
        {
            void* bytes;
            nuint size;
            Check(Native.fxs_state_finish(Handle, &bytes, &size));
            return new ReadOnlySpan<byte>(bytes, checked((int)size));
        }

        private ulong HandleField(string name, ulong bits)
        {
            Check(Native.fxs_state_handle(Handle, Name(name), &bits));
            return bits;
        }

        private int BeginList(string name, int length)
        {
            uint count = (uint)length;
            Check(Native.fxs_state_begin_list(Handle, Name(name), int.MaxValue, &count));
            return (int)count;
        }

        /// <summary>A name that is too long or not ASCII stays so, for the library to refuse.</summary>
        private byte* Name(string name)
        {
            byte* bytes = (byte*)nameBuffer;
            int length = Math.Min(name?.Length ?? 0, NameRoom - 1);
            for (int i = 0; i < length; i++) bytes[i] = name[i] is > '\0' and < '\x7f' ? (byte)name[i] : (byte)0x7f;
            bytes[length] = 0;
            return bytes;
        }

        private static class Records<T> where T : IGameState, new()
        {
            public static readonly ItemField<T> Item = (StateFields io, ref T item) => io.Field(null, ref item);
        }
    }
}
