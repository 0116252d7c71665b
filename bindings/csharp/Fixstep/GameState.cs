using System;
using System.Runtime.InteropServices;

namespace Fixstep
{
    /// <summary>A struct or class that lists its fields once, for both saving and loading.</summary>
    public interface IGameState
    {
        void Fields(StateFields io);
    }

    /// <summary>A game's own state, as portable bytes that name their fields.</summary>
    public static unsafe class GameState
    {
        [ThreadStatic]
        private static StateFields idle;

        /// <summary>The bytes are valid until this thread saves or loads again. It makes no garbage.</summary>
        public static ReadOnlySpan<byte> Save<T>(T state) where T : IGameState
        {
            StateFields io = Take();
            io.BeginSave();
            state.Fields(io);
            idle = io;
            return io.Finish();
        }

        /// <summary>Gives a new value. It is safe for untrusted bytes, and an error names the field.</summary>
        public static T Load<T>(ReadOnlySpan<byte> bytes) where T : IGameState, new()
        {
            StateFields io = Take();
            io.BeginLoad(bytes);
            var state = new T();
            state.Fields(io);
            idle = io;
            io.Finish();
            return state;
        }

        /// <summary>The first field that differs, such as "units[417].hp", or null.</summary>
        public static Difference FirstDifference(ReadOnlySpan<byte> a, ReadOnlySpan<byte> b)
        {
            NativeDifference found;
            fixed (byte* first = &Native.Start(a), second = &Native.Start(b))
                FixstepException.Check(Native.fxs_state_first_difference(first, (nuint)a.Length, second,
                    (nuint)b.Length, &found, (uint)sizeof(NativeDifference)));
            return Difference.FromNative(found);
        }

        /// <summary>Any game's state as one JSON object.</summary>
        public static string ToJson(ReadOnlySpan<byte> bytes)
        {
            byte* json;
            fixed (byte* first = &Native.Start(bytes))
                FixstepException.Check(Native.fxs_state_to_json(first, (nuint)bytes.Length, &json));
            return Marshal.PtrToStringUTF8((IntPtr)json);
        }

        // A state's Fields may save another state, which then needs an object of its own.
        private static StateFields Take()
        {
            StateFields io = idle ?? new StateFields();
            idle = null;
            return io;
        }
    }
}
