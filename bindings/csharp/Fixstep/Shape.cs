namespace Fixstep
{
    /// <summary>A geometry on a body. What is null follows the body.</summary>
    public struct Shape
    {
        public ShapeType Type;
        public Fixed Radius;
        public Fixed Width;
        public Fixed Height;
        public Fixed Length;
        public Vec2[] Points;
        public bool Loop;
        public Vec2 Offset;
        public Fixed Angle;
        /// <summary>The game's own; events and queries report it.</summary>
        public uint Tag;
        public Fixed? Restitution;
        public Fixed? Friction;
        public uint? Category;
        public uint? Mask;
        public bool? Sensor;
        public bool? SensesSensors;
        public bool? OneWay;
        public bool? Enabled;

        public static Shape Circle(Fixed radius) => new() { Type = ShapeType.Circle, Radius = radius };
        public static Shape Box(Fixed width, Fixed height) =>
            new() { Type = ShapeType.Box, Width = width, Height = height };
        /// <summary>Lies along x. The length includes the caps.</summary>
        public static Shape Capsule(Fixed length, Fixed radius) =>
            new() { Type = ShapeType.Capsule, Length = length, Radius = radius };
        /// <summary>Convex, in either winding.</summary>
        public static Shape Polygon(params Vec2[] points) => new() { Type = ShapeType.Polygon, Points = points };
        /// <summary>Segments that are solid on both sides, for static and kinematic bodies.</summary>
        public static Shape Chain(Vec2[] points, bool loop = false) =>
            new() { Type = ShapeType.Chain, Points = points, Loop = loop };

        internal readonly unsafe NativeShape ToNative(Arena arena)
        {
            var fields = new FieldMask();
            return new NativeShape
            {
                Size = (uint)sizeof(NativeShape),
                Type = (uint)Type,
                Radius = Radius,
                Width = Width,
                Height = Height,
                Length = Length,
                Points = (ulong)arena.CopyAll<Vec2>(Points),
                PointCount = (uint)(Points?.Length ?? 0),
                Loop = Native.Flag(Loop),
                Offset = Offset,
                Angle = Angle,
                Tag = Tag,
                Restitution = fields.Put(ShapeBits.Restitution, Restitution),
                Friction = fields.Put(ShapeBits.Friction, Friction),
                Category = fields.Put(ShapeBits.Category, Category),
                Mask = fields.Put(ShapeBits.Mask, Mask),
                Sensor = fields.Put(ShapeBits.Sensor, Sensor),
                SensesSensors = fields.Put(ShapeBits.SensesSensors, SensesSensors),
                OneWay = fields.Put(ShapeBits.OneWay, OneWay),
                Enabled = fields.Put(ShapeBits.Enabled, Enabled),
                Fields = fields.Bits,
            };
        }

        internal static unsafe Shape FromNative(in NativeShape c)
        {
            var fields = new FieldMask(c.Fields);
            return new Shape
            {
                Type = (ShapeType)c.Type,
                Radius = c.Radius,
                Width = c.Width,
                Height = c.Height,
                Length = c.Length,
                Points = c.PointCount == 0 ? null : new System.Span<Vec2>((void*)c.Points, (int)c.PointCount).ToArray(),
                Loop = c.Loop != 0,
                Offset = c.Offset,
                Angle = c.Angle,
                Tag = c.Tag,
                Restitution = fields.Get(ShapeBits.Restitution, c.Restitution),
                Friction = fields.Get(ShapeBits.Friction, c.Friction),
                Category = fields.Get(ShapeBits.Category, c.Category),
                Mask = fields.Get(ShapeBits.Mask, c.Mask),
                Sensor = fields.Get(ShapeBits.Sensor, c.Sensor != 0),
                SensesSensors = fields.Get(ShapeBits.SensesSensors, c.SensesSensors != 0),
                OneWay = fields.Get(ShapeBits.OneWay, c.OneWay != 0),
                Enabled = fields.Get(ShapeBits.Enabled, c.Enabled != 0),
            };
        }
    }
}
