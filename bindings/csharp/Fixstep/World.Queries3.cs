using System;

namespace Fixstep
{
    // Queries of the bodies' volumes. A call that returns a number gives how many answers there are, which may be more
    // than its span holds.
    public sealed unsafe partial class World
    {
        /// <summary>The closest hit. A ray passes out of a volume that it starts inside.</summary>
        public bool RayCast3(Ray3 ray, out Hit3 hit, in QueryFilter filter = default)
        {
            Hit3 found;
            RayCast3(new ReadOnlySpan<Ray3>(&ray, 1), new Span<Hit3>(&found, 1), filter);
            hit = found;
            return !hit.IsMiss;
        }

        /// <summary>The closest hit of each ray, or a miss.</summary>
        public void RayCast3(ReadOnlySpan<Ray3> rays, Span<Hit3> hits, in QueryFilter filter = default)
        {
            RequireRoom(hits.Length, rays.Length, nameof(hits));
            NativeQueryFilter native = filter.ToNative();
            fixed (Ray3* given = &Native.Start(rays))
            fixed (Hit3* first = hits)
                Check(Native.fxs_world_ray_cast_batch_3d(Handle, given, (uint)rays.Length, &native, first,
                    (uint)sizeof(Hit3)));
        }

        /// <summary>Whether there is a hit at all, as for a line of sight.</summary>
        public bool RayCastAny3(Ray3 ray, in QueryFilter filter = default)
        {
            bool hit;
            RayCastAny3(new ReadOnlySpan<Ray3>(&ray, 1), new Span<bool>(&hit, 1), filter);
            return hit;
        }

        public void RayCastAny3(ReadOnlySpan<Ray3> rays, Span<bool> hits, in QueryFilter filter = default)
        {
            RequireRoom(hits.Length, rays.Length, nameof(hits));
            NativeQueryFilter native = filter.ToNative();
            fixed (Ray3* given = &Native.Start(rays))
            fixed (bool* first = hits)
                Check(Native.fxs_world_ray_cast_any_3d(Handle, given, (uint)rays.Length, &native, (byte*)first));
        }

        /// <summary>The first hit on each volume, nearest first.</summary>
        public int RayCastAll3(Ray3 ray, Span<Hit3> hits, in QueryFilter filter = default)
        {
            NativeQueryFilter native = filter.ToNative();
            uint total, size = (uint)sizeof(Hit3), room = (uint)hits.Length;
            fixed (Hit3* first = hits)
                Check(Native.fxs_world_ray_cast_all_3d(Handle, &ray, &native, first, size, room, &total));
            return (int)total;
        }

        /// <summary>Moves a convex volume's geometry without turning it, and gives the first hit.</summary>
        public bool ShapeCast3(in Volume volume, Transform3 from, Vec3 to, out Hit3 hit,
            in QueryFilter filter = default)
        {
            using var arena = Arena.Open();
            NativeVolume probe = volume.ToNative(arena);
            NativeQueryFilter native = filter.ToNative();
            Hit3 found;
            Check(Native.fxs_world_shape_cast_3d(Handle, &probe, &from, &to, &native, &found, (uint)sizeof(Hit3)));
            hit = found;
            return !hit.IsMiss;
        }

        /// <summary>Each volume that a convex one overlaps, in the order of creation, with the way out of it.</summary>
        public int Overlap3(in Volume volume, Transform3 at, Span<Hit3> found, in QueryFilter filter = default)
        {
            using var arena = Arena.Open();
            NativeVolume probe = volume.ToNative(arena);
            NativeQueryFilter native = filter.ToNative();
            uint total, size = (uint)sizeof(Hit3), room = (uint)found.Length;
            fixed (Hit3* first = found)
                Check(Native.fxs_world_overlap_3d(Handle, &probe, &at, &native, first, size, room, &total));
            return (int)total;
        }

        /// <summary>The highest surface that faces up, at or under a point.</summary>
        public bool GroundUnder(Vec3 point, out GroundHit ground, in QueryFilter filter = default)
        {
            GroundHit found;
            GroundUnder(new ReadOnlySpan<Vec3>(&point, 1), new Span<GroundHit>(&found, 1), filter);
            ground = found;
            return !ground.IsMiss;
        }

        /// <summary>The ground under each point, or a miss.</summary>
        public void GroundUnder(ReadOnlySpan<Vec3> points, Span<GroundHit> found, in QueryFilter filter = default)
        {
            RequireRoom(found.Length, points.Length, nameof(found));
            NativeQueryFilter native = filter.ToNative();
            fixed (Vec3* given = &Native.Start(points))
            fixed (GroundHit* first = found)
                Check(Native.fxs_world_ground_under(Handle, given, (uint)points.Length, &native, first,
                    (uint)sizeof(GroundHit)));
        }

        /// <summary>A body's pose in space: its tilt, then its angle, then its position and elevation.</summary>
        public Transform3 GetTransform3(BodyId body)
        {
            Transform3 pose;
            GetTransforms3(new ReadOnlySpan<BodyId>(&body, 1), new Span<Transform3>(&pose, 1));
            return pose;
        }

        public void GetTransforms3(ReadOnlySpan<BodyId> bodies, Span<Transform3> transforms)
        {
            RequireRoom(transforms.Length, bodies.Length, nameof(transforms));
            fixed (BodyId* ids = &Native.Start(bodies))
            fixed (Transform3* first = transforms)
                Check(Native.fxs_world_transforms_3d(Handle, ids, (uint)bodies.Length, first));
        }

        /// <summary>0 for a body without volumes, or else a number that changes when they do.</summary>
        /// <remarks>Bodies that differ only in name, key and state have the same.</remarks>
        public ulong GetVolumeStamp(BodyId body)
        {
            ulong stamp;
            Check(Native.fxs_world_volume_stamps(Handle, &body, 1, &stamp));
            return stamp;
        }
    }
}
