using System;
using System.Collections.Generic;

namespace Fixstep
{
    public enum Certainty : uint
    {
        /// <summary>Final. A tick is confirmed once, and in order.</summary>
        Confirmed = 0,
        /// <summary>From a guess at the others' inputs.</summary>
        Predicted = 1,
        /// <summary>From a better guess, after a rollback. It replaces what was predicted for the tick.</summary>
        Repredicted = 2,
    }

    /// <summary>
    /// The game's part in a tick. Every method but OnEvents must depend only on its arguments and the saved state. If
    /// one throws, the unfinished tick is undone and the exception passes to whoever called the host or the session.
    /// </summary>
    public class LockstepGame
    {
        /// <summary>The seat of a spectator, and whose turn it is when it is nobody's.</summary>
        public const uint NoSeat = uint.MaxValue;
        /// <summary>Whose turn it is when any player may move.</summary>
        public const uint AnySeat = uint.MaxValue - 1;

        /// <summary>After the players' commands were applied. Turn their bytes into commands here.</summary>
        public virtual void BeforeStep(World world, TickInputs inputs) { }
        /// <summary>Keep the score here, from the world's events. Do not change the world.</summary>
        public virtual void AfterStep(World world) { }
        /// <summary>The commands that it adds act at once, before the tick is hashed or drawn.</summary>
        public virtual void ReactToStep(World world, List<Command> commands) { }
        /// <summary>In a turn-based match: whether the last move has played out.</summary>
        public virtual bool IsAtRest(World world) => world.Settled;
        /// <summary>In a turn-based match that is at rest: the seat that may move, AnySeat or NoSeat.</summary>
        public virtual uint SeatToMove(World world) => AnySeat;
        /// <summary>All the game's own state, as GameState.Save gives it. The bytes are copied at once.</summary>
        public virtual ReadOnlySpan<byte> Save() => default;
        public virtual void Load(ReadOnlySpan<byte> bytes) { }
        /// <summary>For sounds and effects. The tick is the count after the step; the world may be later.</summary>
        public virtual void OnEvents(ulong tick, ReadOnlySpan<WorldEvent> events, Certainty certainty) { }
    }
}
