using System;

namespace Fixstep
{
    /// <summary>After every tick it rolls back and plays again, to catch state that a game does not save.</summary>
    public sealed unsafe class SyncTest : PolledObject
    {
        /// <summary>Each rollback goes depth ticks back, from 1 to 256.</summary>
        public SyncTest(World world, LockstepGame game, uint depth = 8) : base(world, game)
        {
            ReadOnlySpan<byte> state = game.Save();
            ulong made;
            fixed (byte* bytes = &Native.Start(state))
                Check(Native.fxs_sync_test_create(world.Handle, depth, 0, bytes, (nuint)state.Length, &made));
            Handle = made;
        }

        /// <summary>Plays one tick with an input for each player. Null if it plays the same again.</summary>
        public Desync Step(params PlayerInput[] players)
        {
            using (var arena = Arena.Open())
            {
                NativePlayerInput* native = arena.CopyAll(players, (input, memory) => input.ToNative(memory));
                Check(Native.fxs_sync_test_step(Handle, native, (uint)(players?.Length ?? 0)));
            }
            Serve();
            NativeDesync* desync;
            Check(Native.fxs_sync_test_desync(Handle, &desync));
            return Keeping(Desync.FromNative(desync));
        }
    }
}
