using System;

namespace Fixstep
{
    /// <summary>
    /// Watches a world, and gives poses between its last two ticks: at a fraction of 0 the previous, and at 1 the
    /// latest. They are for drawing only. A call that fills a span lists by <see cref="BodyId.Index"/>, and returns how
    /// many indices there are.
    /// </summary>
    public sealed unsafe class Interpolator : NativeObject
    {
        public Interpolator(World world)
        {
            ulong made;
            Check(Native.fxs_interpolator_create(HandleOf(world, nameof(world)), &made), world);
            Handle = made;
        }

        /// <summary>Poses are measured from the origin, so that floats stay precise far out in a large world.</summary>
        public void SetOrigin(Vec2 origin) => Check(Native.fxs_interpolator_set_origin(Handle, &origin));

        /// <summary>
        /// After a rollback each body is drawn on from where it was, and its error halves every half-life, in seconds.
        /// One that is further off than the distance snaps. A half-life of 0 turns this off, and drops the errors.
        /// </summary>
        public void SetSmoothing(Fixed halfLife, Fixed? maxDistance = null) =>
            Check(Native.fxs_interpolator_set_smoothing(Handle, halfLife.Raw, maxDistance?.Raw ?? long.MaxValue));

        public int GetBodies(Span<FrameBody> bodies)
        {
            uint total, size = (uint)sizeof(FrameBody);
            fixed (FrameBody* first = bodies)
                Check(Native.fxs_interpolator_bodies(Handle, first, size, (uint)bodies.Length, &total));
            return (int)total;
        }

        public int Sample(Fixed fraction, Span<Pose2> poses)
        {
            uint total;
            fixed (Pose2* first = poses)
                Check(Native.fxs_interpolator_sample(Handle, fraction.Raw, first, (uint)poses.Length, &total));
            return (int)total;
        }

        public int Sample(Fixed fraction, Span<Pose3> poses)
        {
            uint total;
            fixed (Pose3* first = poses)
                Check(Native.fxs_interpolator_sample_3d(Handle, fraction.Raw, first, (uint)poses.Length, &total));
            return (int)total;
        }

        public int Sample(Fixed fraction, UpAxis up, Span<FullPose> poses)
        {
            uint total, room = (uint)poses.Length;
            fixed (FullPose* first = poses)
                Check(Native.fxs_interpolator_sample_full(Handle, fraction.Raw, (uint)up, first, room, &total));
            return (int)total;
        }

        public FullPose GetFullPose(BodyId body, Fixed fraction, UpAxis up)
        {
            FullPose pose;
            Check(Native.fxs_interpolator_full_pose(Handle, body.Bits, fraction.Raw, (uint)up, &pose));
            return pose;
        }

        public Pose2 GetPose(BodyId body, Fixed fraction)
        {
            Pose2 pose;
            Check(Native.fxs_interpolator_pose(Handle, body.Bits, fraction.Raw, &pose));
            return pose;
        }

        /// <summary>How a ball is turned, with z up. Any other body is turned as in its full pose.</summary>
        public Orientation GetOrientation(BodyId body, Fixed fraction)
        {
            Orientation turned;
            Check(Native.fxs_interpolator_orientation(Handle, body.Bits, fraction.Raw, &turned));
            return turned;
        }

        /// <summary>The same in the axes of <see cref="Pose3"/>.</summary>
        public Orientation GetOrientation3(BodyId body, Fixed fraction)
        {
            Orientation turned;
            Check(Native.fxs_interpolator_orientation_3d(Handle, body.Bits, fraction.Raw, &turned));
            return turned;
        }
    }
}
