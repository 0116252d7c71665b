using System;

namespace Fixstep
{
    /// <summary>A game's latest checkpoints, found by tick.</summary>
    public sealed unsafe class CheckpointRing : NativeObject
    {
        /// <summary>The capacity is from 1 to 65,536.</summary>
        public CheckpointRing(int capacity)
        {
            ulong made;
            Check(Native.fxs_checkpoint_ring_create(unchecked((uint)capacity), &made));
            (Handle, Capacity) = (made, capacity);
        }

        public int Capacity { get; }

        public int Count
        {
            get
            {
                uint size;
                Check(Native.fxs_checkpoint_ring_size(Handle, &size));
                return (int)size;
            }
        }

        /// <summary>Drops any checkpoints of the world's tick or later. A full ring drops its oldest.</summary>
        public void Save(World world, ReadOnlySpan<byte> gameBytes = default)
        {
            ulong source = HandleOf(world, nameof(world));
            fixed (byte* bytes = &Native.Start(gameBytes))
                Check(Native.fxs_checkpoint_ring_save(Handle, source, bytes, (nuint)gameBytes.Length), world);
        }

        /// <summary>Throws if the ring does not hold the tick.</summary>
        public void Restore(ulong tick, World world) =>
            Check(Native.fxs_checkpoint_ring_restore(Handle, tick, HandleOf(world, nameof(world))), world);

        /// <summary>Copies as many as the span holds, and returns how many there are.</summary>
        public int GetGameBytes(ulong tick, Span<byte> gameBytes)
        {
            void* bytes;
            nuint size;
            Check(Native.fxs_checkpoint_ring_game_bytes(Handle, tick, &bytes, &size));
            return CopyInto(gameBytes, bytes, size);
        }

        public bool Holds(ulong tick)
        {
            byte held;
            Check(Native.fxs_checkpoint_ring_holds(Handle, tick, &held));
            return held != 0;
        }

        /// <summary>Keeps the memory.</summary>
        public void Clear() => Check(Native.fxs_checkpoint_ring_clear(Handle));
    }
}
