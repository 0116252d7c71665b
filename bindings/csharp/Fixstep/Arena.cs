using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Fixstep
{
    /// <summary>Unmanaged memory for the arguments of one call. Each thread reuses its own.</summary>
    internal sealed unsafe class Arena : IDisposable
    {
        [ThreadStatic]
        private static Arena current;

        private readonly List<IntPtr> blocks = new();
        private readonly List<NativeObject> held = new();

        private Arena() { }

        /// <summary>Dispose of it before the thread opens it again.</summary>
        public static Arena Open() => current ??= new Arena();

        public T* Allocate<T>(int count) where T : unmanaged
        {
            IntPtr block = Marshal.AllocHGlobal(checked(count * sizeof(T)));
            blocks.Add(block);
            return (T*)block;
        }

        public T* Copy<T>(T value) where T : unmanaged
        {
            T* copy = Allocate<T>(1);
            *copy = value;
            return copy;
        }

        /// <summary>Null for no values.</summary>
        public T* CopyAll<T>(T[] values) where T : unmanaged
        {
            if (values == null || values.Length == 0) return null;
            T* copy = Allocate<T>(values.Length);
            values.CopyTo(new Span<T>(copy, values.Length));
            return copy;
        }

        public TNative* CopyAll<T, TNative>(T[] values, Func<T, Arena, TNative> convert) where TNative : unmanaged
        {
            if (values == null || values.Length == 0) return null;
            TNative* copy = Allocate<TNative>(values.Length);
            for (int i = 0; i < values.Length; i++) copy[i] = convert(values[i], this);
            return copy;
        }

        /// <summary>As UTF-8 with a terminator. Null gives null.</summary>
        public byte* Copy(string text)
        {
            if (text == null) return null;
            if (text.Contains('\0')) throw new ArgumentException("Text must not hold a null character.", nameof(text));
            int size = Encoding.UTF8.GetByteCount(text);
            byte* copy = Allocate<byte>(size + 1);
            Encoding.UTF8.GetBytes(text, new Span<byte>(copy, size));
            copy[size] = 0;
            return copy;
        }

        /// <summary>An object's handle, or 0 for null. The object is not finalized before the call ends.</summary>
        public ulong Hold(NativeObject given)
        {
            if (given == null) return 0;
            held.Add(given);
            return given.Handle;
        }

        public void Dispose()
        {
            foreach (IntPtr block in blocks) Marshal.FreeHGlobal(block);
            blocks.Clear();
            held.Clear();
        }
    }
}
