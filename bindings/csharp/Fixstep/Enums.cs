using System;

namespace Fixstep
{
    public enum Status
    {
        Ok = 0,
        InvalidValue = 1,
        OutOfRange = 2,
        StaleHandle = 3,
        Duplicate = 4,
        LimitExceeded = 5,
        InvalidState = 6,
        BadFile = 7,
        UnsupportedVersion = 8,
        Io = 9,
        NullPointer = 10,
        OutOfMemory = 11,
        Internal = 12,
    }

    public enum ShapeType : uint
    {
        Circle = 0,
        Box = 1,
        Capsule = 2,
        Polygon = 3,
        Chain = 4,
    }

    public enum BodyType : uint
    {
        Dynamic = 0,
        Kinematic = 1,
        Static = 2,
    }

    /// <summary>What a dynamic body does when it meets another.</summary>
    public enum Response : uint
    {
        Impulse = 0,
        Push = 1,
        Slide = 2,
        Bounce = 3,
    }

    public enum JointType : uint
    {
        Distance = 0,
        Rope = 1,
        Revolute = 2,
        Prismatic = 3,
        Weld = 4,
        Wheel = 5,
        Target = 6,
    }

    public enum Preset : uint
    {
        None = 0,
        Crowd = 1,
        Flick = 2,
        Rigid = 3,
    }

    /// <summary>How a pair's value follows from its two shapes'.</summary>
    public enum Mixing : uint
    {
        Average = 0,
        Min = 1,
        Max = 2,
        Multiply = 3,
    }

    public enum BoundsMode : uint
    {
        None = 0,
        Clamp = 1,
        Eject = 2,
    }

    public enum WorldEventType : uint
    {
        ContactBegin = 0,
        ContactEnd = 1,
        SensorEnter = 2,
        SensorExit = 3,
        BoundsExit = 4,
        JointBreak = 5,
    }

    public enum ReplayStatus : uint
    {
        Ok = 0,
        Desync = 1,
        Incomplete = 2,
        OtherSimulation = 3,
        Unreadable = 4,
    }

    [Flags]
    public enum DrawOptions : uint
    {
        Shapes = 1 << 0,
        Disabled = 1 << 1,
        Joints = 1 << 2,
        Contacts = 1 << 3,
        Particles = 1 << 4,
        Grid = 1 << 5,
    }

    /// <summary>fixstep.h says which points each has.</summary>
    public enum FigureKind : uint
    {
        Bounds = 0,
        Circle = 1,
        Capsule = 2,
        Polygon = 3,
        Chain = 4,
        Joint = 5,
        Link = 6,
        Particle = 7,
        Contact = 8,
        Cell = 9,
    }
}
