namespace Fixstep
{
    /// <summary>Where to draw a body's origin.</summary>
    public struct Pose2
    {
        public float X;
        public float Y;
        public float Angle;
        public float Elevation;
    }

    /// <summary>The same with the plane on XZ and elevation up. The yaw, about +y, is minus the angle.</summary>
    public struct Pose3
    {
        public float X;
        public float Y;
        public float Z;
        public float Yaw;
    }

    /// <summary>A unit quaternion that takes a point of a body to where it is drawn about the center.</summary>
    public struct Orientation
    {
        public float X;
        public float Y;
        public float Z;
        public float W;
    }

    /// <summary>Which axis a renderer has for the elevation.</summary>
    public enum UpAxis : uint
    {
        /// <summary>The engine's own axes.</summary>
        Z = 0,
        /// <summary>The axes of <see cref="Pose3"/>.</summary>
        Y = 1,
    }

    /// <summary>Where to draw a body's origin in space, and how to turn it: by its tilt, then by its angle.</summary>
    public struct FullPose
    {
        public float X;
        public float Y;
        public float Z;
        public Orientation Rotation;
    }

    public unsafe struct FrameBody
    {
        /// <summary>The null handle at an unused index.</summary>
        public BodyId Body;
        public ulong Key;
#pragma warning disable CS0649, CS0169 // The library writes them.
        private readonly byte enabled;
        private fixed byte reserved[7];
#pragma warning restore CS0649, CS0169

        public readonly bool Enabled => enabled != 0;
    }
}
