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
        GameFailed = 13,
    }

    public enum ReplayStatus : uint
    {
        Ok = 0,
        Desync = 1,
        Incomplete = 2,
        OtherSimulation = 3,
        Unreadable = 4,
        /// <summary>It holds only a match's inputs, which only a MatchPlayer can check.</summary>
        NeedsGame = 5,
    }

    public enum TablePreset : uint
    {
        /// <summary>A 9-foot table.</summary>
        Pool = 0,
        /// <summary>A 7-foot table.</summary>
        BarPool = 1,
        Snooker = 2,
        Carrom = 3,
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
