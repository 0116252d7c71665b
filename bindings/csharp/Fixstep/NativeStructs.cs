// The structs of fixstep.h that a game never sees. A pointer is a ulong, as it has eight bytes on every target.
#pragma warning disable CS0649 // The library writes some of the fields.

namespace Fixstep
{
    internal unsafe struct NativeShape
    {
        public uint Size;
        public uint Type;
        public ulong Fields;
        public Fixed Radius;
        public Fixed Width;
        public Fixed Height;
        public Fixed Length;
        public ulong Points;
        public uint PointCount;
        public uint Tag;
        public Vec2 Offset;
        public Fixed Angle;
        public Fixed Restitution;
        public Fixed Friction;
        public uint Category;
        public uint Mask;
        public byte Loop;
        public byte Sensor;
        public byte SensesSensors;
        public byte OneWay;
        public byte Enabled;
        public fixed byte Reserved[3];
    }

    internal unsafe struct NativeBodyDef
    {
        public uint Size;
        public uint ShapeCount;
        public ulong Fields;
        public ulong Name;
        public ulong Shapes;
        public ulong Key;
        public uint Type;
        public uint Response;
        public Vec2 Position;
        public Fixed Angle;
        public Vec2 Velocity;
        public Fixed AngularVelocity;
        public Fixed Elevation;
        public Fixed VerticalVelocity;
        public Fixed Mass;
        public Fixed Inertia;
        public Fixed GyrationRadius;
        public Fixed Restitution;
        public Fixed Friction;
        public Fixed LinearDamping;
        public Fixed AngularDamping;
        public Fixed GroundFriction;
        public Fixed GravityScale;
        public uint Category;
        public uint Mask;
        public uint Group;
        public uint Scope;
        public byte InertiaFromShapes;
        public byte Enabled;
        public byte Frozen;
        public byte Sensor;
        public byte SensesSensors;
        public byte Pocket;
        public byte OneWay;
        public fixed byte Reserved[1];
    }

    internal unsafe struct NativeJointDef
    {
        public uint Size;
        public uint Type;
        public ulong Fields;
        public ulong Name;
        public BodyId A;
        public BodyId B;
        public Vec2 AnchorA;
        public Vec2 AnchorB;
        public Fixed Length;
        public Fixed ReferenceAngle;
        public Vec2 Axis;
        public Vec2 Target;
        public Fixed Frequency;
        public Fixed DampingRatio;
        public Fixed Lower;
        public Fixed Upper;
        public Fixed MotorSpeed;
        public Fixed MaxMotorForce;
        public Fixed MaxForce;
        public Fixed BreakForce;
        public Fixed BreakTorque;
        public byte CollideConnected;
        public fixed byte Reserved[7];
    }

    internal unsafe struct NativeSettings
    {
        public uint Size;
        public uint Preset;
        public ulong Fields;
        public ulong Defaults;
        public uint TickRate;
        public uint Substeps;
        public Vec2 Gravity;
        public Fixed PushStrength;
        public Fixed MaxSpeed;
        public Fixed SettleSpeed;
        public Fixed RestitutionOverride;
        public Fixed CellSize;
        public Vec2 BoundsMin;
        public Vec2 BoundsMax;
        public uint BoundsMode;
        public uint Response;
        public uint RestitutionMixing;
        public uint FrictionMixing;
        public byte Sleep;
        public byte HasRestitutionOverride;
        public fixed byte Reserved[6];
    }

    internal unsafe struct NativeCommand
    {
        public uint Size;
        public uint Type;
        public ulong Fields;
        public BodyId Body;
        public BodyId Other;
        public JointId Joint;
        public Vec2 Vector;
        public Vec2 Point;
        public Fixed Scalar;
        public Fixed Angle;
        public ulong BodyDef;
        public ulong JointDef;
        public ulong Settings;
        public uint Category;
        public uint Mask;
        public uint Shape;
        public byte Enabled;
        public fixed byte Reserved[3];
    }

    internal unsafe struct NativeQueryFilter
    {
        public uint Size;
        public uint Mask;
        public ulong Fields;
        public BodyId Ignore;
        public uint Scope;
        public byte Sensors;
        public fixed byte Reserved[3];
    }

    internal unsafe struct NativeCharacterInput
    {
        public uint Size;
        public byte Drop;
        public fixed byte Reserved[3];
        public Fixed Walk;
        public Fixed Jump;
    }

    internal unsafe struct NativeRecorderOptions
    {
        public uint Size;
        public uint KeyframeInterval;
        public byte HoldUntilConfirmed;
        public fixed byte Reserved[7];
    }

    internal unsafe struct NativeReplayInfo
    {
        public ulong StartTick;
        public ulong LastTick;
        public ulong RecordedHash;
        public uint Simulation;
        public byte Complete;
        public byte InSync;
        public fixed byte Reserved[2];
        public ulong Refusal;
    }

    internal unsafe struct NativeVerdict
    {
        public uint Status;
        public fixed byte Reserved[4];
        public ulong Ticks;
        public ulong FirstBadTick;
        public ulong Message;
    }

    internal unsafe struct NativeDifference
    {
        public byte Found;
        public fixed byte Reserved[7];
        public ulong Tick;
        public BodyId Body;
        public ulong Key;
        public ulong Name;
        public ulong Field;
        public ulong ValueA;
        public ulong ValueB;
        public ulong Reason;
        public ulong CommandA;
        public ulong CommandB;
    }
}
