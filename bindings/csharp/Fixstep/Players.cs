using System;

namespace Fixstep
{
    /// <summary>Plays a scene in a world of its own. Restoring a checkpoint into that world rewinds it.</summary>
    public sealed unsafe class ScenePlayer : NativeObject
    {
        /// <param name="json">The scene, as UTF-8.</param>
        /// <param name="source">Names it in messages.</param>
        public ScenePlayer(ReadOnlySpan<byte> json, string source = null)
        {
            using var arena = Arena.Open();
            ulong scene, world;
            fixed (byte* bytes = &Native.Start(json))
                Check(Native.fxs_scene_open(bytes, (nuint)json.Length, arena.Copy(source), &scene, &world));
            Handle = scene;
            World = new World(world);
        }

        /// <summary>It is disposed of with the player.</summary>
        public World World { get; }

        public SceneInfo Info
        {
            get
            {
                SceneInfo info;
                Check(Native.fxs_scene_get_info(Handle, &info, (uint)sizeof(SceneInfo)));
                return info;
            }
        }

        /// <summary>Applies the scene's commands for this tick, and steps.</summary>
        public void Step() => Check(Native.fxs_scene_step(Handle));

        private protected override void DisposeParts() => World.Dispose();
    }

    /// <summary>Plays a replay in a world of its own. Restoring a checkpoint into that world rewinds it.</summary>
    public sealed unsafe class ReplayPlayer : NativeObject
    {
        /// <param name="replay">The file's bytes.</param>
        /// <param name="source">Names it in messages.</param>
        public ReplayPlayer(ReadOnlySpan<byte> replay, string source = null)
        {
            using var arena = Arena.Open();
            ulong player, world;
            fixed (byte* bytes = &Native.Start(replay))
                Check(Native.fxs_replay_open(bytes, (nuint)replay.Length, arena.Copy(source), &player, &world));
            Handle = player;
            World = new World(world);
        }

        /// <summary>It is disposed of with the player.</summary>
        public World World { get; }

        public ulong StartTick => Info().StartTick;
        public ulong LastTick => Info().LastTick;
        /// <summary>The one that recorded it.</summary>
        public uint Simulation => Info().Simulation;
        /// <summary>For the point that the player has reached.</summary>
        public ulong RecordedHash => Info().RecordedHash;
        /// <summary>Such a replay needs a MatchPlayer. Here it can only seek to its start or a keyframe.</summary>
        public bool InputsOnly => Info().InputsOnly != 0;
        /// <summary>Whether the next tick has a keyframe, which seeking to it would load.</summary>
        public bool KeyframeIsNext => Info().KeyframeIsNext != 0;
        public bool InSync => Info().InSync != 0;
        /// <summary>For a replay of another simulation: the earliest tick played so far whose hash was not the
        /// recorded one. Such a replay is put back on course at each keyframe.</summary>
        public ulong? PartedAt => Info() is { Parted: not 0 } info ? info.PartedAt : (ulong?)null;

        /// <summary>Simulates a replay and compares every hash. A bad file gives a verdict, not an exception.</summary>
        public static Verdict Verify(ReadOnlySpan<byte> replay)
        {
            NativeVerdict verdict;
            uint size = (uint)sizeof(NativeVerdict);
            fixed (byte* bytes = &Native.Start(replay))
                FixstepException.Check(Native.fxs_verify_replay(bytes, (nuint)replay.Length, &verdict, size));
            return new Verdict(verdict);
        }

        /// <summary>Plays the next tick. False if there is none.</summary>
        public bool Step()
        {
            byte stepped;
            Check(Native.fxs_replay_step(Handle, &stepped));
            return stepped != 0;
        }

        public void Seek(ulong tick) => Check(Native.fxs_replay_seek(Handle, tick));

        /// <summary>The commands that the game gave while the tick count was this, in order.</summary>
        public RecordedCommand[] GetCommands(ulong tick)
        {
            uint total, size = (uint)sizeof(NativeCommand);
            Check(Native.fxs_replay_commands(Handle, tick, null, null, size, 0, &total));
            using var arena = Arena.Open();
            NativeCommand* native = arena.Allocate<NativeCommand>((int)total);
            ulong* due = arena.Allocate<ulong>((int)total);
            Check(Native.fxs_replay_commands(Handle, tick, due, native, size, total, &total));
            var commands = new RecordedCommand[total];
            for (int i = 0; i < commands.Length; i++)
                commands[i] = new RecordedCommand(native[i].ToValue(), due[i] == Native.NotScheduled ? null : due[i]);
            return commands;
        }

        /// <summary>The first tick at which the two differ, or null.</summary>
        public Difference FirstDifference(ReplayPlayer other)
        {
            NativeDifference found;
            ulong second = HandleOf(other, nameof(other));
            Check(Native.fxs_replay_first_difference(Handle, second, &found, (uint)sizeof(NativeDifference)), other);
            return Difference.FromNative(found);
        }

        private protected override void DisposeParts() => World.Dispose();

        private NativeReplayInfo Info()
        {
            NativeReplayInfo info;
            Check(Native.fxs_replay_get_info(Handle, &info, (uint)sizeof(NativeReplayInfo)));
            return info;
        }
    }
}
