using System;

namespace Fixstep
{
    /// <summary>A simulation. A call that the engine refuses throws FixstepException and changes nothing.</summary>
    public sealed unsafe partial class World : NativeObject
    {
        private WorldEvent[] events = Array.Empty<WorldEvent>();

        public World(Preset preset = Preset.None) : this(new WorldSettings { Preset = preset }) { }

        public World(in WorldSettings settings)
        {
            using var arena = Arena.Open();
            NativeSettings native = settings.ToNative(arena);
            ulong made;
            Check(Native.fxs_world_create(&native, &made));
            Handle = made;
        }

        internal World(ulong handle) => Handle = handle;

        /// <summary>The version of the simulation's rules. Only hashes from the same version can be compared.</summary>
        public static uint SimulationNumber => Native.fxs_simulation_number();

        public ulong Tick
        {
            get
            {
                ulong tick;
                Check(Native.fxs_world_tick(Handle, &tick));
                return tick;
            }
        }

        /// <summary>Covers all the state but names and hints.</summary>
        public ulong Hash
        {
            get
            {
                ulong hash;
                Check(Native.fxs_world_hash(Handle, &hash));
                return hash;
            }
        }

        /// <summary>Nothing moved in the last step, and nothing is pending.</summary>
        public bool Settled
        {
            get
            {
                byte settled;
                Check(Native.fxs_world_settled(Handle, &settled));
                return settled != 0;
            }
        }

        /// <summary>All but Preset and Defaults.</summary>
        public WorldSettings Settings
        {
            get
            {
                var native = new NativeSettings { Size = (uint)sizeof(NativeSettings) };
                Check(Native.fxs_world_settings(Handle, &native));
                return native.ToValue();
            }
        }

        /// <summary>The profile of the last step. It is all zeros while profiling is off.</summary>
        public StepProfile Profile
        {
            get
            {
                StepProfile profile;
                Check(Native.fxs_world_profile(Handle, &profile, (uint)sizeof(StepProfile)));
                return profile;
            }
        }

        /// <summary>The events of the last step, in time order. The next call overwrites the span.</summary>
        public ReadOnlySpan<WorldEvent> GetEvents()
        {
            while (true)
            {
                uint total, room = (uint)events.Length;
                fixed (WorldEvent* first = events)
                    Check(Native.fxs_world_events(Handle, first, (uint)sizeof(WorldEvent), room, &total));
                if (total <= room) return new ReadOnlySpan<WorldEvent>(events, 0, (int)total);
                events = new WorldEvent[Math.Max(64, 2 * total)];
            }
        }

        public void Step() => Check(Native.fxs_world_step(Handle));

        /// <summary>Steps until all is at rest, at most maxTicks times.</summary>
        public SettleResult RunUntilSettled(ulong maxTicks = 10_000)
        {
            byte settled;
            ulong ticks;
            Check(Native.fxs_world_run_until_settled(Handle, maxTicks, &ticks, &settled));
            return new SettleResult(ticks, settled != 0);
        }

        public World Clone()
        {
            ulong made;
            Check(Native.fxs_world_clone(Handle, &made));
            return new World(made);
        }

        /// <summary>It affects only speed.</summary>
        public void SetThreads(uint count) => Check(Native.fxs_world_set_threads(Handle, count));
        /// <summary>It affects only speed.</summary>
        public void SetSimd(bool enabled) => Check(Native.fxs_world_set_simd(Handle, Native.Flag(enabled)));
        /// <summary>While it is on, each step times its stages and counts its work.</summary>
        public void SetProfiling(bool enabled) => Check(Native.fxs_world_set_profiling(Handle, Native.Flag(enabled)));

        /// <summary>The whole state as bytes, with a checksum. They are the same on every platform.</summary>
        public byte[] SaveSnapshot()
        {
            void* bytes;
            nuint size;
            Check(Native.fxs_world_save_snapshot(Handle, &bytes, &size));
            return CopyOf(bytes, size);
        }

        public void LoadSnapshot(ReadOnlySpan<byte> snapshot)
        {
            fixed (byte* bytes = &Native.Start(snapshot))
                Check(Native.fxs_world_load_snapshot(Handle, bytes, (nuint)snapshot.Length));
        }

        /// <summary>The first hashed value in which the two differ, or null.</summary>
        public Difference FirstDifference(World other)
        {
            NativeDifference found;
            ulong second = HandleOf(other, nameof(other));
            Check(Native.fxs_world_first_difference(Handle, second, &found, (uint)sizeof(NativeDifference)), other);
            return Difference.FromNative(found);
        }

        /// <summary>A debug picture, which this thread's next call overwrites. Each point is an x and a y.</summary>
        public ReadOnlySpan<Figure> Draw(DrawOptions options, out ReadOnlySpan<double> points)
        {
            Figure* figures;
            double* numbers;
            uint count;
            Check(Native.fxs_world_draw(Handle, (uint)options, (uint)sizeof(Figure), &figures, &count, &numbers));
            Figure last = count == 0 ? default : figures[count - 1];
            // Copied, as the library's memory would be freed under a span that is kept too long.
            points = Buffer<double>.Copy(numbers, 2 * (last.FirstPoint + last.PointCount));
            return Buffer<Figure>.Copy(figures, (int)count);
        }

        private static class Buffer<T> where T : unmanaged
        {
            [ThreadStatic]
            private static T[] items;

            public static ReadOnlySpan<T> Copy(T* first, int count)
            {
                if (items == null || items.Length < count) items = new T[2 * count];
                new ReadOnlySpan<T>(first, count).CopyTo(items);
                return new ReadOnlySpan<T>(items, 0, count);
            }
        }

        private static void RequireRoom(int length, int needed, string name)
        {
            if (length < needed) throw new ArgumentException($"Needs {needed} items, and has {length}.", name);
        }
    }
}
