using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Fixstep
{
    /// <summary>Unmanaged memory for what one call points to. Each thread has one, which it uses again.</summary>
    internal sealed unsafe class Arena : IDisposable
    {
        [ThreadStatic]
        private static Arena current;

        private readonly List<IntPtr> blocks = new();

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

        public T* CopyAll<T>(ReadOnlySpan<T> values) where T : unmanaged
        {
            if (values.IsEmpty) return null;
            T* copy = Allocate<T>(values.Length);
            values.CopyTo(new Span<T>(copy, values.Length));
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

        public void Dispose()
        {
            foreach (IntPtr block in blocks) Marshal.FreeHGlobal(block);
            blocks.Clear();
        }
    }
}
