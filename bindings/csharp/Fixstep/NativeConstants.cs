namespace Fixstep
{
    internal enum CommandType : uint
    {
        AddBody = 1,
        RemoveBody = 2,
        SetBody = 3,
        SetVelocity = 4,
        ApplyImpulse = 5,
        ApplyForce = 6,
        ApplyAngularImpulse = 7,
        ApplyTorque = 8,
        Teleport = 9,
        SetFilter = 10,
        SetEnabled = 11,
        SetShapeEnabled = 12,
        SetGravity = 13,
        SetWorld = 14,
        AddJoint = 15,
        RemoveJoint = 16,
        SetJoint = 17,
        IgnorePair = 18,
    }

    internal static class ShapeBits
    {
        public const ulong Restitution = 1 << 0;
        public const ulong Friction = 1 << 1;
        public const ulong Category = 1 << 2;
        public const ulong Mask = 1 << 3;
        public const ulong Sensor = 1 << 4;
        public const ulong SensesSensors = 1 << 5;
        public const ulong OneWay = 1 << 6;
        public const ulong Enabled = 1 << 7;
    }

    internal static class BodyBits
    {
        public const ulong Name = 1 << 0;
        public const ulong Key = 1 << 1;
        public const ulong Type = 1 << 2;
        public const ulong Position = 1 << 3;
        public const ulong Angle = 1 << 4;
        public const ulong Velocity = 1 << 5;
        public const ulong AngularVelocity = 1 << 6;
        public const ulong Elevation = 1 << 7;
        public const ulong VerticalVelocity = 1 << 8;
        public const ulong Shapes = 1 << 9;
        public const ulong Mass = 1 << 10;
        public const ulong Inertia = 1 << 11;
        public const ulong GyrationRadius = 1 << 12;
        public const ulong InertiaFromShapes = 1 << 13;
        public const ulong Restitution = 1 << 14;
        public const ulong Friction = 1 << 15;
        public const ulong LinearDamping = 1 << 16;
        public const ulong AngularDamping = 1 << 17;
        public const ulong GroundFriction = 1 << 18;
        public const ulong GravityScale = 1 << 19;
        public const ulong Response = 1 << 20;
        public const ulong Enabled = 1 << 21;
        public const ulong Frozen = 1 << 22;
        public const ulong Sensor = 1 << 23;
        public const ulong SensesSensors = 1 << 24;
        public const ulong Pocket = 1 << 25;
        public const ulong OneWay = 1 << 26;
        public const ulong Category = 1 << 27;
        public const ulong Mask = 1 << 28;
        public const ulong Group = 1 << 29;
        public const ulong Scope = 1 << 30;
    }

    internal static class JointBits
    {
        public const ulong Length = 1 << 0;
        public const ulong ReferenceAngle = 1 << 1;
        public const ulong Axis = 1 << 2;
        public const ulong Lower = 1 << 3;
        public const ulong Upper = 1 << 4;
        public const ulong MaxForce = 1 << 5;
        public const ulong BreakForce = 1 << 6;
        public const ulong BreakTorque = 1 << 7;
    }

    internal static class WorldBits
    {
        public const ulong TickRate = 1 << 0;
        public const ulong Substeps = 1 << 1;
        public const ulong Gravity = 1 << 2;
        public const ulong Response = 1 << 3;
        public const ulong PushStrength = 1 << 4;
        public const ulong MaxSpeed = 1 << 5;
        public const ulong SettleSpeed = 1 << 6;
        public const ulong Sleep = 1 << 7;
        public const ulong Bounds = 1 << 8;
        public const ulong RestitutionMixing = 1 << 9;
        public const ulong FrictionMixing = 1 << 10;
        public const ulong RestitutionOverride = 1 << 11;
        public const ulong CellSize = 1 << 12;
    }

    internal static class CommandBits
    {
        public const ulong Point = 1 << 0;
        public const ulong Angle = 1 << 1;
        public const ulong Category = 1 << 2;
        public const ulong Mask = 1 << 3;
    }

    internal static class QueryBits
    {
        public const ulong Mask = 1 << 0;
        public const ulong Sensors = 1 << 1;
    }

    internal static class CharacterBits
    {
        public const ulong MaxSlope = 1 << 0;
    }
}
