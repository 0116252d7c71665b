using System.Runtime.InteropServices;

// Plain values that the library reads and writes in place, so each has the layout of its twin in fixstep.h.
#pragma warning disable CS0169, CS0649

namespace Fixstep
{
    public readonly struct Transform2
    {
        public readonly Vec2 Position;
        public readonly Fixed Angle;

        public Transform2(Vec2 position, Fixed angle = default) => (Position, Angle) = (position, angle);
    }

    /// <summary>For drawing only: nothing that decides the game may depend on it.</summary>
    public readonly struct FloatTransform
    {
        public readonly float X;
        public readonly float Y;
        public readonly float Angle;
    }

    public readonly struct Ray2
    {
        public readonly Vec2 From;
        public readonly Vec2 To;

        public Ray2(Vec2 from, Vec2 to) => (From, To) = (from, to);
    }

    /// <summary>A pose in space.</summary>
    public readonly struct Transform3
    {
        public readonly Vec3 Position;
        public readonly FixedQuaternion Rotation;

        public Transform3(Vec3 position, FixedQuaternion? rotation = null) =>
            (Position, Rotation) = (position, rotation ?? FixedQuaternion.Identity);
    }

    public readonly struct Ray3
    {
        public readonly Vec3 From;
        public readonly Vec3 To;

        public Ray3(Vec3 from, Vec3 to) => (From, To) = (from, to);
    }

    /// <summary>One search of a batch.</summary>
    public readonly struct NearestSearch
    {
        public readonly Vec2 Point;
        public readonly Fixed Radius;
        /// <summary>A body that this search does not see, such as the one that is searching.</summary>
        public readonly BodyId Ignore;

        public NearestSearch(Vec2 point, Fixed radius, BodyId ignore = default) =>
            (Point, Radius, Ignore) = (point, radius, ignore);
    }

    public readonly partial struct Hit
    {
        public bool IsMiss => Shape.Body.IsNull;
    }

    public readonly partial struct Hit3
    {
        public bool IsMiss => Volume.Body.IsNull;
    }

    public readonly partial struct GroundHit
    {
        public bool IsMiss => Volume.Body.IsNull;
    }

    public readonly struct PathPoint
    {
        public readonly Vec2 Position;
        /// <summary>In ticks since the shot.</summary>
        public readonly Fixed Time;
        /// <summary>What the body meets here, if anything.</summary>
        public readonly BodyId Hit;
        /// <summary>The pocket that takes the body here, if any.</summary>
        public readonly BodyId Pocket;
    }

    /// <summary>A side-view character on a Slide body. It is game state: copy it to roll it back.</summary>
    /// <remarks>Its bytes are not promised, so to send or hash it, write out its fields.</remarks>
    public struct Character
    {
        private readonly uint size;
        private readonly uint reserved;
        private readonly ulong fields;
        public readonly BodyId Body;
        private readonly Fixed maxSlope;
        public Fixed StepHeight;
        /// <summary>What it stands on. Clear it to throw the character with a velocity.</summary>
        public BodyId Ground;
        public readonly Vec2 GroundNormal;

        public unsafe Character(BodyId body, Fixed stepHeight = default, Fixed? maxSlope = null) : this()
        {
            size = (uint)sizeof(Character);
            fields = maxSlope.HasValue ? CharacterBits.MaxSlope : 0;
            Body = body;
            this.maxSlope = maxSlope.GetValueOrDefault();
            StepHeight = stepHeight;
        }

        public readonly bool Grounded => !Ground.IsNull;
    }

    /// <summary>A character that walks on volumes. It is game state: copy it to roll it back.</summary>
    /// <remarks>Its bytes are not promised, so to send or hash it, write out its fields.</remarks>
    public struct Character3
    {
        private readonly uint size;
        private readonly uint reserved;
        private ulong fields;
        public readonly BodyId Body;
        private readonly Fixed maxSlope;
        public Fixed StepHeight;
        private Fixed gravity;
        /// <summary>In the air, apart from walking. To throw the character, set this and clear Ground.</summary>
        public Vec3 Velocity;
        /// <summary>What it stands on.</summary>
        public BodyId Ground;
        public readonly Vec3 GroundNormal;
        /// <summary>What it overlaps and has no room to get out of.</summary>
        public readonly BodyId CrushedBy;

        public unsafe Character3(BodyId body, Fixed stepHeight = default, Fixed? maxSlope = null, Fixed? gravity = null)
            : this()
        {
            size = (uint)sizeof(Character3);
            fields = maxSlope.HasValue ? CharacterBits.MaxSlope : 0;
            Body = body;
            this.maxSlope = maxSlope.GetValueOrDefault();
            StepHeight = stepHeight;
            Gravity = gravity;
        }

        /// <summary>Its downward acceleration in the air. Null stands for 9.81.</summary>
        public Fixed? Gravity
        {
            readonly get => (fields & CharacterBits.Gravity) != 0 ? gravity : null;
            set
            {
                fields = value.HasValue ? fields | CharacterBits.Gravity : fields & ~CharacterBits.Gravity;
                gravity = value.GetValueOrDefault();
            }
        }

        public readonly bool Grounded => !Ground.IsNull;
    }

    [StructLayout(LayoutKind.Sequential, Size = 16)]
    public readonly struct SceneInfo
    {
        /// <summary>The length of the run, or its limit.</summary>
        public readonly ulong Ticks;
        private readonly byte untilSettled;
        private readonly byte pending;
        private readonly byte finished;

        public bool UntilSettled => untilSettled != 0;
        /// <summary>Commands are still to come.</summary>
        public bool Pending => pending != 0;
        public bool Finished => finished != 0;
    }

    /// <summary>One part of a debug picture.</summary>
    [StructLayout(LayoutKind.Sequential, Size = 64)]
    public readonly struct Figure
    {
        public readonly FigureKind Kind;
        /// <summary>For a shape its BodyType, and for a joint its JointType.</summary>
        public readonly uint Type;
        public readonly int FirstPoint;
        public readonly int PointCount;
        public readonly ShapeRef Shape;
        public readonly double Radius;
        public readonly double Angle;
        private readonly byte enabled;
        private readonly byte asleep;
        private readonly byte sensor;

        public bool Enabled => enabled != 0;
        public bool Asleep => asleep != 0;
        public bool Sensor => sensor != 0;
    }
}
