using System;

namespace Fixstep
{
    public struct RecorderOptions
    {
        /// <summary>Adds a snapshot every so many ticks, for seeking; 0 adds none.</summary>
        public uint KeyframeInterval;
        /// <summary>Holds each tick until Confirm, so that a restore can take it back.</summary>
        public bool HoldUntilConfirmed;
        /// <summary>Writes a zstd stream, as a path that ends in ".zst" does too.</summary>
        public bool Compress;
        /// <summary>For a host's Record: leaves out the world's commands, so only a MatchPlayer can play it.</summary>
        public bool InputsOnly;
    }

    /// <summary>Records a world from now on. A failure never interrupts the game: Finish throws.</summary>
    public sealed unsafe class Recorder : NativeObject
    {
        /// <summary>Records to memory. The world may be disposed of first.</summary>
        public Recorder(World world, in RecorderOptions options = default) : this(world, null, options) { }

        /// <summary>Records to a file or, if the path is null, to memory.</summary>
        public Recorder(World world, string path, in RecorderOptions options = default)
        {
            var native = new NativeRecorderOptions
            {
                Size = (uint)sizeof(NativeRecorderOptions),
                KeyframeInterval = options.KeyframeInterval,
                HoldUntilConfirmed = Native.Flag(options.HoldUntilConfirmed),
                Compress = Native.Flag(options.Compress),
                InputsOnly = Native.Flag(options.InputsOnly),
            };
            using var arena = Arena.Open();
            ulong made, recorded = HandleOf(world, nameof(world));
            Status status = path == null
                ? Native.fxs_record_to_memory(recorded, &native, &made)
                : Native.fxs_record_to_file(recorded, arena.Copy(path), &native, &made);
            Check(status, world);
            Handle = made;
        }

        internal Recorder(ulong made) => Handle = made;

        /// <summary>Adds a player's input to a tick: the count after the coming or last step, or a held one.</summary>
        public void AddInput(ulong tick, uint player, ReadOnlySpan<byte> input)
        {
            fixed (byte* bytes = &Native.Start(input))
                Check(Native.fxs_recorder_add_input(Handle, tick, player, bytes, (nuint)input.Length));
        }

        /// <summary>Whether recording has stopped, as on a full disk. Finish then throws the cause.</summary>
        public bool Failed
        {
            get
            {
                byte failed;
                Check(Native.fxs_recorder_failed(Handle, &failed));
                return failed != 0;
            }
        }

        public void SetGameHash(ulong tick, ulong hash) => Check(Native.fxs_recorder_set_game_hash(Handle, tick, hash));

        /// <summary>Writes the held ticks up to and including this one.</summary>
        public void Confirm(ulong tick) => Check(Native.fxs_recorder_confirm(Handle, tick));

        /// <summary>Drops the ticks that are still held, and writes the line that completes the replay.</summary>
        public void Finish() => Check(Native.fxs_recorder_finish(Handle));

        /// <summary>What a recorder to memory has written so far.</summary>
        public byte[] ToArray()
        {
            void* bytes;
            nuint size;
            Check(Native.fxs_recorder_bytes(Handle, &bytes, &size));
            return CopyOf(bytes, size);
        }

        /// <summary>As ToArray, and the recorder forgets those bytes.</summary>
        public byte[] Take()
        {
            void* bytes;
            nuint size;
            Check(Native.fxs_recorder_take(Handle, &bytes, &size));
            return CopyOf(bytes, size);
        }
    }
}
