using System;

namespace Fixstep
{
    /// <summary>Which shapes a query sees. The default value is no filter.</summary>
    public struct QueryFilter
    {
        /// <summary>Only shapes whose category shares a bit with it.</summary>
        public uint? Mask;
        public BodyId Ignore;
        /// <summary>Unless 0, only bodies of this scope or of scope 0.</summary>
        public uint Scope;
        /// <summary>If null, rays pass through sensors and every other query reports them.</summary>
        public bool? Sensors;

        internal readonly unsafe NativeQueryFilter ToNative()
        {
            var c = new NativeQueryFilter { Size = (uint)sizeof(NativeQueryFilter), Ignore = Ignore, Scope = Scope };
            c.Mask = Marshalling.Put(ref c.Fields, QueryBits.Mask, Mask);
            c.Sensors = Native.Flag(Marshalling.Put(ref c.Fields, QueryBits.Sensors, Sensors));
            return c;
        }
    }

    // A call that fills a span returns how many answers there are, which may be more than it holds.
    public sealed unsafe partial class World
    {
        /// <summary>The closest hit. A ray passes out of a shape that it starts inside.</summary>
        public bool RayCast(Ray2 ray, out Hit hit, in QueryFilter filter = default)
        {
            NativeQueryFilter native = filter.ToNative();
            Hit found;
            Check(Native.fxs_world_ray_cast_batch(Handle, &ray, 1, &native, &found, (uint)sizeof(Hit)));
            hit = found;
            return !hit.IsMiss;
        }

        /// <summary>The closest hit of each ray, or a miss.</summary>
        public void RayCast(ReadOnlySpan<Ray2> rays, Span<Hit> hits, in QueryFilter filter = default)
        {
            RequireRoom(hits.Length, rays.Length, nameof(hits));
            NativeQueryFilter native = filter.ToNative();
            fixed (Ray2* given = &Native.Start(rays))
            fixed (Hit* first = hits)
                Check(Native.fxs_world_ray_cast_batch(Handle, given, (uint)rays.Length, &native, first,
                    (uint)sizeof(Hit)));
        }

        /// <summary>The first hit on each shape, nearest first.</summary>
        public int RayCastAll(Ray2 ray, Span<Hit> hits, in QueryFilter filter = default)
        {
            NativeQueryFilter native = filter.ToNative();
            uint total, room = (uint)hits.Length;
            fixed (Hit* first = hits)
                Check(Native.fxs_world_ray_cast_all(Handle, &ray, &native, first, (uint)sizeof(Hit), room, &total));
            return (int)total;
        }

        /// <summary>Moves a shape's geometry without turning it, and gives the first hit.</summary>
        public bool ShapeCast(in Shape shape, Transform2 from, Vec2 to, out Hit hit, in QueryFilter filter = default)
        {
            using var arena = Arena.Open();
            NativeShape probe = shape.ToNative(arena);
            NativeQueryFilter native = filter.ToNative();
            Hit found;
            Check(Native.fxs_world_shape_cast(Handle, &probe, &from, &to, &native, &found, (uint)sizeof(Hit)));
            hit = found;
            return !hit.IsMiss;
        }

        /// <summary>In the order of creation. Shapes that only touch do not overlap.</summary>
        public int OverlapShape(in Shape shape, Transform2 at, Span<ShapeRef> found, in QueryFilter filter = default)
        {
            using var arena = Arena.Open();
            NativeShape probe = shape.ToNative(arena);
            NativeQueryFilter native = filter.ToNative();
            uint total;
            fixed (ShapeRef* first = found)
                Check(Native.fxs_world_overlap_shape(Handle, &probe, &at, &native, first, (uint)found.Length, &total));
            return (int)total;
        }

        public int OverlapPoint(Vec2 point, Span<ShapeRef> found, in QueryFilter filter = default)
        {
            NativeQueryFilter native = filter.ToNative();
            uint total;
            fixed (ShapeRef* first = found)
                Check(Native.fxs_world_overlap_point(Handle, &point, &native, first, (uint)found.Length, &total));
            return (int)total;
        }

        /// <summary>As many of the nearest bodies within the radius as the span holds. Returns how many.</summary>
        public int Nearest(Vec2 point, Fixed radius, Span<Neighbor> found, in QueryFilter filter = default)
        {
            NativeQueryFilter native = filter.ToNative();
            uint count, size = (uint)sizeof(Neighbor), room = (uint)found.Length;
            fixed (Neighbor* first = found)
                Check(Native.fxs_world_nearest(Handle, &point, radius.Raw, &native, first, size, room, &count));
            return (int)count;
        }

        /// <summary>
        /// The <c>each</c> nearest bodies for every search, in order. One that finds fewer fills the rest of its share
        /// with neighbors whose body is null.
        /// </summary>
        public void Nearest(ReadOnlySpan<NearestSearch> searches, Span<Neighbor> found, int each = 1,
            in QueryFilter filter = default)
        {
            if (each < 0) throw new ArgumentOutOfRangeException(nameof(each), "It must not be negative.");
            RequireRoom(found.Length, (int)Math.Min((long)searches.Length * each, int.MaxValue), nameof(found));
            NativeQueryFilter native = filter.ToNative();
            fixed (NearestSearch* given = &Native.Start(searches))
            fixed (Neighbor* first = found)
                Check(Native.fxs_world_nearest_batch(Handle, given, (uint)searches.Length, &native, first,
                    (uint)sizeof(Neighbor), (uint)each));
        }

        /// <summary>Where a flick would take a body, for an aiming line. It is played on a copy.</summary>
        public int PredictShot(BodyId body, Vec2 velocity, ulong maxTicks, Span<PathPoint> path)
        {
            uint total, size = (uint)sizeof(PathPoint), room = (uint)path.Length;
            fixed (PathPoint* first = path)
                Check(Native.fxs_world_predict_shot(Handle, body.Bits, &velocity, maxTicks, first, size, room, &total));
            return (int)total;
        }
    }
}
