using System;

namespace Fixstep
{
    /// <summary>A new body, or a change to one. What is null takes the world's default, or stays as it is.</summary>
    public struct BodyDef
    {
        /// <summary>Unique unless empty. Not part of the hash.</summary>
        public string Name;
        /// <summary>Short for Shapes with one entry.</summary>
        public Shape? Shape;
        public Shape[] Shapes;
        /// <summary>The game's own; unique unless 0.</summary>
        public ulong? Key;
        public BodyType? Type;
        public Vec2? Position;
        public Fixed? Angle;
        public Vec2? Velocity;
        public Fixed? AngularVelocity;
        public Fixed? Elevation;
        public Fixed? VerticalVelocity;
        public Fixed? Mass;
        /// <summary>0 locks rotation.</summary>
        public Fixed? Inertia;
        public Fixed? GyrationRadius;
        public bool? InertiaFromShapes;
        public Fixed? Restitution;
        public Fixed? Friction;
        public Fixed? LinearDamping;
        public Fixed? AngularDamping;
        public Fixed? GroundFriction;
        public Fixed? GravityScale;
        public Response? Response;
        public bool? Enabled;
        public bool? Frozen;
        public bool? Sensor;
        public bool? SensesSensors;
        /// <summary>A sensor that stops and disables a dynamic body as its center enters.</summary>
        public bool? Pocket;
        public bool? OneWay;
        public uint? Category;
        public uint? Mask;
        /// <summary>Bodies of one group other than 0 never meet.</summary>
        public uint? Group;
        /// <summary>Bodies meet if their scopes are equal, or if either is 0.</summary>
        public uint? Scope;

        internal readonly unsafe NativeBodyDef ToNative(Arena arena)
        {
            bool hasShapes = Shape.HasValue || Shapes != null;
            var fields = new FieldMask((Name != null ? BodyBits.Name : 0) | (hasShapes ? BodyBits.Shapes : 0));
            return new NativeBodyDef
            {
                Size = (uint)sizeof(NativeBodyDef),
                Name = (ulong)arena.Copy(Name),
                Shapes = (ulong)CopyShapes(arena),
                ShapeCount = (uint)(Shapes?.Length ?? (hasShapes ? 1 : 0)),
                Key = fields.Put(BodyBits.Key, Key),
                Type = (uint)fields.Put(BodyBits.Type, Type),
                Position = fields.Put(BodyBits.Position, Position),
                Angle = fields.Put(BodyBits.Angle, Angle),
                Velocity = fields.Put(BodyBits.Velocity, Velocity),
                AngularVelocity = fields.Put(BodyBits.AngularVelocity, AngularVelocity),
                Elevation = fields.Put(BodyBits.Elevation, Elevation),
                VerticalVelocity = fields.Put(BodyBits.VerticalVelocity, VerticalVelocity),
                Mass = fields.Put(BodyBits.Mass, Mass),
                Inertia = fields.Put(BodyBits.Inertia, Inertia),
                GyrationRadius = fields.Put(BodyBits.GyrationRadius, GyrationRadius),
                InertiaFromShapes = fields.Put(BodyBits.InertiaFromShapes, InertiaFromShapes),
                Restitution = fields.Put(BodyBits.Restitution, Restitution),
                Friction = fields.Put(BodyBits.Friction, Friction),
                LinearDamping = fields.Put(BodyBits.LinearDamping, LinearDamping),
                AngularDamping = fields.Put(BodyBits.AngularDamping, AngularDamping),
                GroundFriction = fields.Put(BodyBits.GroundFriction, GroundFriction),
                GravityScale = fields.Put(BodyBits.GravityScale, GravityScale),
                Response = (uint)fields.Put(BodyBits.Response, Response),
                Enabled = fields.Put(BodyBits.Enabled, Enabled),
                Frozen = fields.Put(BodyBits.Frozen, Frozen),
                Sensor = fields.Put(BodyBits.Sensor, Sensor),
                SensesSensors = fields.Put(BodyBits.SensesSensors, SensesSensors),
                Pocket = fields.Put(BodyBits.Pocket, Pocket),
                OneWay = fields.Put(BodyBits.OneWay, OneWay),
                Category = fields.Put(BodyBits.Category, Category),
                Mask = fields.Put(BodyBits.Mask, Mask),
                Group = fields.Put(BodyBits.Group, Group),
                Scope = fields.Put(BodyBits.Scope, Scope),
                Fields = fields.Bits,
            };
        }

        internal static BodyDef FromNative(in NativeBodyDef c, Shape[] shapes)
        {
            var fields = new FieldMask(c.Fields);
            return new BodyDef
            {
                Name = Native.Text(c.Name),
                Shapes = shapes,
                Key = fields.Get(BodyBits.Key, c.Key),
                Type = fields.Get(BodyBits.Type, (BodyType)c.Type),
                Position = fields.Get(BodyBits.Position, c.Position),
                Angle = fields.Get(BodyBits.Angle, c.Angle),
                Velocity = fields.Get(BodyBits.Velocity, c.Velocity),
                AngularVelocity = fields.Get(BodyBits.AngularVelocity, c.AngularVelocity),
                Elevation = fields.Get(BodyBits.Elevation, c.Elevation),
                VerticalVelocity = fields.Get(BodyBits.VerticalVelocity, c.VerticalVelocity),
                Mass = fields.Get(BodyBits.Mass, c.Mass),
                Inertia = fields.Get(BodyBits.Inertia, c.Inertia),
                GyrationRadius = fields.Get(BodyBits.GyrationRadius, c.GyrationRadius),
                InertiaFromShapes = fields.Get(BodyBits.InertiaFromShapes, c.InertiaFromShapes != 0),
                Restitution = fields.Get(BodyBits.Restitution, c.Restitution),
                Friction = fields.Get(BodyBits.Friction, c.Friction),
                LinearDamping = fields.Get(BodyBits.LinearDamping, c.LinearDamping),
                AngularDamping = fields.Get(BodyBits.AngularDamping, c.AngularDamping),
                GroundFriction = fields.Get(BodyBits.GroundFriction, c.GroundFriction),
                GravityScale = fields.Get(BodyBits.GravityScale, c.GravityScale),
                Response = fields.Get(BodyBits.Response, (Response)c.Response),
                Enabled = fields.Get(BodyBits.Enabled, c.Enabled != 0),
                Frozen = fields.Get(BodyBits.Frozen, c.Frozen != 0),
                Sensor = fields.Get(BodyBits.Sensor, c.Sensor != 0),
                SensesSensors = fields.Get(BodyBits.SensesSensors, c.SensesSensors != 0),
                Pocket = fields.Get(BodyBits.Pocket, c.Pocket != 0),
                OneWay = fields.Get(BodyBits.OneWay, c.OneWay != 0),
                Category = fields.Get(BodyBits.Category, c.Category),
                Mask = fields.Get(BodyBits.Mask, c.Mask),
                Group = fields.Get(BodyBits.Group, c.Group),
                Scope = fields.Get(BodyBits.Scope, c.Scope),
            };
        }

        private readonly unsafe NativeShape* CopyShapes(Arena arena)
        {
            if (Shapes == null) return Shape.HasValue ? arena.Copy(Shape.Value.ToNative(arena)) : null;
            if (Shape.HasValue) throw new ArgumentException("Give Shape or Shapes, not both.");
            NativeShape* shapes = arena.Allocate<NativeShape>(Shapes.Length);
            for (int i = 0; i < Shapes.Length; i++) shapes[i] = Shapes[i].ToNative(arena);
            return shapes;
        }
    }
}
