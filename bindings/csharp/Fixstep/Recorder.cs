using System;

namespace Fixstep
{
    /// <summary>Records a world from now on. A failure never interrupts the game: Finish throws.</summary>
    public sealed unsafe class Recorder : NativeObject
    {
        /// <param name="world">It may be disposed of first.</param>
        /// <param name="path">The file, or null to record to memory.</param>
        /// <param name="keyframeInterval">Adds a snapshot every so many ticks, for seeking; 0 adds none.</param>
        /// <param name="holdUntilConfirmed">Holds each tick until Confirm, so that a restore can take it back.</param>
        public Recorder(World world, string path = null, uint keyframeInterval = 0, bool holdUntilConfirmed = false)
        {
            var options = new NativeRecorderOptions
            {
                Size = (uint)sizeof(NativeRecorderOptions),
                KeyframeInterval = keyframeInterval,
                HoldUntilConfirmed = Native.Flag(holdUntilConfirmed),
            };
            using var arena = Arena.Open();
            ulong made, recorded = HandleOf(world, nameof(world));
            Status status = path == null
                ? Native.fxs_record_to_memory(recorded, &options, &made)
                : Native.fxs_record_to_file(recorded, arena.Copy(path), &options, &made);
            Check(status, world);
            Handle = made;
        }

        /// <summary>Adds a player's input to a tick: the count after the coming step, or one that is held.</summary>
        public void AddInput(ulong tick, uint player, ReadOnlySpan<byte> input)
        {
            fixed (byte* bytes = &Native.Start(input))
                Check(Native.fxs_recorder_add_input(Handle, tick, player, bytes, (nuint)input.Length));
        }

        public void SetGameHash(ulong tick, ulong hash) => Check(Native.fxs_recorder_set_game_hash(Handle, tick, hash));

        /// <summary>Writes the held ticks up to and including this one.</summary>
        public void Confirm(ulong tick) => Check(Native.fxs_recorder_confirm(Handle, tick));

        /// <summary>Writes the last line. Without it the replay plays, but verifies as incomplete.</summary>
        public void Finish() => Check(Native.fxs_recorder_finish(Handle));

        /// <summary>What a recorder to memory has written so far.</summary>
        public byte[] ToArray()
        {
            void* bytes;
            nuint size;
            Check(Native.fxs_recorder_bytes(Handle, &bytes, &size));
            return CopyOf(bytes, size);
        }
    }
}
