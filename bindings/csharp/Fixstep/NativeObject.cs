using System;

namespace Fixstep
{
    /// <summary>Owns one of the engine's objects. They may be disposed of in any order, and more than once.</summary>
    public abstract class NativeObject : IDisposable
    {
        private ulong handle;

        private protected NativeObject() { }

        ~NativeObject() => Release();

        internal ulong Handle
        {
            get => handle != 0 ? handle : throw new ObjectDisposedException(GetType().Name);
            private protected set => handle = value;
        }

        public void Dispose()
        {
            if (PutsOffDisposal()) return;
            Release();
            DisposeParts();
            GC.SuppressFinalize(this);
        }

        private protected virtual Status Destroy(ulong owned) => Native.fxs_destroy(owned);
        private protected virtual void DisposeParts() { }
        private protected virtual bool PutsOffDisposal() => false;

        /// <summary>Throws for an error. Keeps both objects from being finalized while the call runs.</summary>
        private protected void Check(Status status, NativeObject other = null)
        {
            GC.KeepAlive(this);
            GC.KeepAlive(other);
            FixstepException.Check(status);
        }

        /// <summary>For a copy of what this object lent: keeps it from being finalized while that is made.</summary>
        private protected T Keeping<T>(T copy)
        {
            GC.KeepAlive(this);
            return copy;
        }

        private protected static ulong HandleOf(NativeObject other, string name) =>
            (other ?? throw new ArgumentNullException(name)).Handle;

        private protected static unsafe byte[] CopyOf(void* bytes, nuint size) =>
            new ReadOnlySpan<byte>(bytes, checked((int)size)).ToArray();

        /// <summary>Copies as many bytes as the span holds, and returns how many there are.</summary>
        private protected static unsafe int CopyInto(Span<byte> target, void* bytes, nuint size)
        {
            new ReadOnlySpan<byte>(bytes, Math.Min((int)size, target.Length)).CopyTo(target);
            return (int)size;
        }

        private void Release()
        {
            // It fails only if another thread has destroyed the object already.
            if (handle != 0) _ = Destroy(handle);
            handle = 0;
        }
    }
}
