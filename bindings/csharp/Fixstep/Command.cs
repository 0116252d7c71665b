namespace Fixstep
{
    /// <summary>A change to a world, to apply or to schedule. Only those that hold a definition allocate.</summary>
    public readonly struct Command
    {
        private readonly NativeCommand plain;
        private readonly object definition;

        private Command(CommandType type, NativeCommand fields, object definition = null)
        {
            plain = fields;
            plain.Type = (uint)type;
            this.definition = definition;
        }

        public static Command AddBody(in BodyDef body) => new(CommandType.AddBody, default, body);
        /// <summary>Also removes the body's joints.</summary>
        public static Command RemoveBody(BodyId body) => new(CommandType.RemoveBody, new() { Body = body });
        public static Command SetBody(BodyId body, in BodyDef changes) =>
            new(CommandType.SetBody, new() { Body = body }, changes);
        /// <summary>A flick: also enables a body that was ejected or pocketed.</summary>
        public static Command SetVelocity(BodyId body, Vec2 velocity) =>
            new(CommandType.SetVelocity, new() { Body = body, Vector = velocity });
        /// <summary>At a point in the world, or else at the center of mass.</summary>
        public static Command ApplyImpulse(BodyId body, Vec2 impulse, Vec2? point = null) =>
            Pushing(CommandType.ApplyImpulse, body, impulse, point);
        /// <summary>Acts for the whole of the next tick.</summary>
        public static Command ApplyForce(BodyId body, Vec2 force, Vec2? point = null) =>
            Pushing(CommandType.ApplyForce, body, force, point);
        public static Command ApplyAngularImpulse(BodyId body, Fixed impulse) =>
            new(CommandType.ApplyAngularImpulse, new() { Body = body, Scalar = impulse });
        public static Command ApplyTorque(BodyId body, Fixed torque) =>
            new(CommandType.ApplyTorque, new() { Body = body, Scalar = torque });
        public static Command SetEnabled(BodyId body, bool enabled) =>
            new(CommandType.SetEnabled, new() { Body = body, Enabled = Native.Flag(enabled) });
        public static Command SetShapeEnabled(BodyId body, uint shape, bool enabled) =>
            new(CommandType.SetShapeEnabled, new() { Body = body, Shape = shape, Enabled = Native.Flag(enabled) });
        public static Command SetGravity(Vec2 gravity) => new(CommandType.SetGravity, new() { Vector = gravity });
        /// <summary>To be scheduled it needs a Preset, and then replaces every setting.</summary>
        public static Command SetWorld(in WorldSettings changes) => new(CommandType.SetWorld, default, changes);
        public static Command AddJoint(in JointDef joint) => new(CommandType.AddJoint, default, joint);
        public static Command RemoveJoint(JointId joint) => new(CommandType.RemoveJoint, new() { Joint = joint });
        /// <summary>Replaces the whole definition.</summary>
        public static Command SetJoint(JointId joint, in JointDef definition) =>
            new(CommandType.SetJoint, new() { Joint = joint }, definition);
        /// <summary>Two bodies do not meet in the next tick.</summary>
        public static Command IgnorePair(BodyId a, BodyId b) =>
            new(CommandType.IgnorePair, new() { Body = a, Other = b });

        public static Command Teleport(BodyId body, Vec2 position, Fixed? angle = null)
        {
            var fields = new FieldMask();
            return new Command(CommandType.Teleport, new()
            {
                Body = body,
                Vector = position,
                Angle = fields.Put(CommandBits.Angle, angle),
                Fields = fields.Bits,
            });
        }

        public static Command SetFilter(BodyId body, uint? category = null, uint? mask = null)
        {
            var fields = new FieldMask();
            return new Command(CommandType.SetFilter, new()
            {
                Body = body,
                Category = fields.Put(CommandBits.Category, category),
                Mask = fields.Put(CommandBits.Mask, mask),
                Fields = fields.Bits,
            });
        }

        internal unsafe NativeCommand ToNative(Arena arena)
        {
            NativeCommand command = plain;
            command.Size = (uint)sizeof(NativeCommand);
            if (definition is BodyDef body) command.BodyDef = (ulong)arena.Copy(body.ToNative(arena));
            if (definition is JointDef joint) command.JointDef = (ulong)arena.Copy(joint.ToNative(arena));
            if (definition is WorldSettings settings) command.Settings = (ulong)arena.Copy(settings.ToNative(arena));
            return command;
        }

        private static Command Pushing(CommandType type, BodyId body, Vec2 push, Vec2? point)
        {
            var fields = new FieldMask();
            return new Command(type, new()
            {
                Body = body,
                Vector = push,
                Point = fields.Put(CommandBits.Point, point),
                Fields = fields.Bits,
            });
        }
    }
}
