using System;

namespace Fixstep
{
    /// <summary>A world's state and the game's own bytes, in memory. Saving into it again reuses that memory.</summary>
    public sealed unsafe class Checkpoint : NativeObject
    {
        public Checkpoint()
        {
            ulong made;
            Check(Native.fxs_checkpoint_create(&made));
            Handle = made;
        }

        public ulong Tick
        {
            get
            {
                ulong tick;
                Check(Native.fxs_checkpoint_tick(Handle, &tick));
                return tick;
            }
        }

        /// <summary>The engine's hash for a game's own bytes. It is 0 for none.</summary>
        public static ulong HashBytes(ReadOnlySpan<byte> bytes)
        {
            ulong hash;
            fixed (byte* first = &Native.Start(bytes))
                FixstepException.Check(Native.fxs_hash_bytes(first, (nuint)bytes.Length, &hash));
            return hash;
        }

        public void Save(World world, ReadOnlySpan<byte> gameBytes = default)
        {
            ulong source = HandleOf(world, nameof(world));
            fixed (byte* bytes = &Native.Start(gameBytes))
                Check(Native.fxs_checkpoint_save(Handle, source, bytes, (nuint)gameBytes.Length), world);
        }

        /// <summary>The world need not be the one that was saved.</summary>
        public void Restore(World world) =>
            Check(Native.fxs_checkpoint_restore(Handle, HandleOf(world, nameof(world))), world);

        /// <summary>Copies as many as the span holds, and returns how many there are.</summary>
        public int GetGameBytes(Span<byte> gameBytes)
        {
            void* bytes;
            nuint size;
            Check(Native.fxs_checkpoint_game_bytes(Handle, &bytes, &size));
            return CopyInto(gameBytes, bytes, size);
        }
    }
}
