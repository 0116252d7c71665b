using System;
using System.IO;

namespace Fixstep
{
    /// <summary>Where a match's replay stopped, and how to go on with it.</summary>
    public readonly struct ResumedMatch
    {
        internal ResumedMatch(ulong tick, ulong keepBytes, Recorder recorder) =>
            (Tick, KeepBytes, Recorder) = (tick, keepBytes, recorder);

        /// <summary>The replay has its last line, so there is nothing to resume.</summary>
        public bool Complete => Recorder == null;
        /// <summary>The last whole tick.</summary>
        public ulong Tick { get; }
        /// <summary>How much of the old replay the recorder's bytes follow.</summary>
        public ulong KeepBytes { get; }
        /// <summary>For a new host's Record. Null if the replay is complete.</summary>
        public Recorder Recorder { get; }
    }

    /// <summary>Plays a match again from its inputs. The replay's state replaces the world's and the game's.</summary>
    public sealed unsafe class MatchPlayer : PolledObject
    {
        /// <param name="world">It is not disposed of with the player.</param>
        /// <param name="game">The code that the host ran.</param>
        /// <param name="replay">The file's bytes.</param>
        /// <param name="source">Names it in messages.</param>
        public MatchPlayer(World world, LockstepGame game, ReadOnlySpan<byte> replay, string source = null)
            : base(world, game)
        {
            Open(replay, source);
            try
            {
                Seek(StartTick);
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        private MatchPlayer(World world, LockstepGame game) : base(world, game) { }

        public ulong StartTick => Info().StartTick;
        /// <summary>The one that recorded it.</summary>
        public ulong GameVersion => Info().GameVersion;
        /// <summary>Whether the world and the game have the hashes that were recorded for this tick.</summary>
        public bool InSync => Info().InSync != 0;
        /// <summary>The earliest tick played so far at which they did not.</summary>
        public ulong? FirstBadTick => Info() is { HasFirstBadTick: not 0 } info ? info.FirstBadTick : (ulong?)null;

        /// <summary>
        /// Brings the world and the game to the last whole tick of a replay, and gives a recorder that goes on in the
        /// same file. Throws, and leaves the file alone, if it is damaged, is of another game version or simulation,
        /// or does not come to its hashes.
        /// </summary>
        public static ResumedMatch Resume(World world, LockstepGame game, string path, ulong gameVersion = 0) =>
            Resume(world, game, File.ReadAllBytes(path), gameVersion, path);

        /// <summary>The same, with a recorder to memory. Cut your file to KeepBytes, and append each Take.</summary>
        public static ResumedMatch Resume(World world, LockstepGame game, ReadOnlySpan<byte> replay,
            ulong gameVersion = 0) => Resume(world, game, replay, gameVersion, null);

        /// <summary>Plays the next tick, and gives its events to OnEvents. False if there is none.</summary>
        public bool Step() => Work(Native.fxs_match_player_step(Handle)).Reached != 0;

        /// <summary>Goes forward or back, without OnEvents. False if the replay does not hold the tick.</summary>
        public bool Seek(ulong tick) => Work(Native.fxs_match_player_seek(Handle, tick)).Reached != 0;

        private static ResumedMatch Resume(World world, LockstepGame game, ReadOnlySpan<byte> replay, ulong gameVersion,
            string path)
        {
            using var player = new MatchPlayer(world, game);
            player.Open(replay, path);
            NativeMatchPlayerInfo info = player.Work(Native.fxs_match_player_resume(player.Handle, gameVersion));
            if (info.Complete != 0) return new ResumedMatch(world.Tick, (ulong)replay.Length, null);
            using var arena = Arena.Open();
            ulong made;
            player.Check(path == null
                ? Native.fxs_match_player_record_to_memory(player.Handle, &made)
                : Native.fxs_match_player_record_to_file(player.Handle, arena.Copy(path), &made));
            return new ResumedMatch(world.Tick, info.KeepBytes, new Recorder(made));
        }

        private void Open(ReadOnlySpan<byte> replay, string source)
        {
            using var arena = Arena.Open();
            ulong made;
            byte* name = arena.Copy(source);
            fixed (byte* bytes = &Native.Start(replay))
                Check(Native.fxs_match_player_open(World.Handle, bytes, (nuint)replay.Length, name, 0, &made));
            Handle = made;
        }

        private NativeMatchPlayerInfo Work(Status started)
        {
            Check(started);
            Serve();
            return Info();
        }

        private NativeMatchPlayerInfo Info()
        {
            NativeMatchPlayerInfo info;
            Check(Native.fxs_match_player_get_info(Handle, &info, (uint)sizeof(NativeMatchPlayerInfo)));
            return info;
        }
    }
}
