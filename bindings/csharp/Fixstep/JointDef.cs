namespace Fixstep
{
    /// <summary>A joint. Anchors are in their bodies' own frames; docs/joints.md says what each type reads.</summary>
    public struct JointDef
    {
        public string Name;
        public JointType Type;
        public BodyId A;
        public BodyId B;
        public Vec2 AnchorA;
        public Vec2 AnchorB;
        public Vec2 Target;
        public Fixed Frequency;
        public Fixed DampingRatio;
        public Fixed MotorSpeed;
        public Fixed MaxMotorForce;
        public bool CollideConnected;
        public Fixed? Length;
        public Fixed? ReferenceAngle;
        public Vec2? Axis;
        public Fixed? Lower;
        public Fixed? Upper;
        public Fixed? MaxForce;
        public Fixed? BreakForce;
        public Fixed? BreakTorque;

        internal readonly unsafe NativeJointDef ToNative(Arena arena)
        {
            var fields = new FieldMask();
            return new NativeJointDef
            {
                Size = (uint)sizeof(NativeJointDef),
                Name = (ulong)arena.Copy(Name),
                Type = (uint)Type,
                A = A,
                B = B,
                AnchorA = AnchorA,
                AnchorB = AnchorB,
                Target = Target,
                Frequency = Frequency,
                DampingRatio = DampingRatio,
                MotorSpeed = MotorSpeed,
                MaxMotorForce = MaxMotorForce,
                CollideConnected = Native.Flag(CollideConnected),
                Length = fields.Put(JointBits.Length, Length),
                ReferenceAngle = fields.Put(JointBits.ReferenceAngle, ReferenceAngle),
                Axis = fields.Put(JointBits.Axis, Axis),
                Lower = fields.Put(JointBits.Lower, Lower),
                Upper = fields.Put(JointBits.Upper, Upper),
                MaxForce = fields.Put(JointBits.MaxForce, MaxForce),
                BreakForce = fields.Put(JointBits.BreakForce, BreakForce),
                BreakTorque = fields.Put(JointBits.BreakTorque, BreakTorque),
                Fields = fields.Bits,
            };
        }

        internal static JointDef FromNative(in NativeJointDef c)
        {
            var fields = new FieldMask(c.Fields);
            return new JointDef
            {
                Name = Native.Text(c.Name),
                Type = (JointType)c.Type,
                A = c.A,
                B = c.B,
                AnchorA = c.AnchorA,
                AnchorB = c.AnchorB,
                Target = c.Target,
                Frequency = c.Frequency,
                DampingRatio = c.DampingRatio,
                MotorSpeed = c.MotorSpeed,
                MaxMotorForce = c.MaxMotorForce,
                CollideConnected = c.CollideConnected != 0,
                Length = fields.Get(JointBits.Length, c.Length),
                ReferenceAngle = fields.Get(JointBits.ReferenceAngle, c.ReferenceAngle),
                Axis = fields.Get(JointBits.Axis, c.Axis),
                Lower = fields.Get(JointBits.Lower, c.Lower),
                Upper = fields.Get(JointBits.Upper, c.Upper),
                MaxForce = fields.Get(JointBits.MaxForce, c.MaxForce),
                BreakForce = fields.Get(JointBits.BreakForce, c.BreakForce),
                BreakTorque = fields.Get(JointBits.BreakTorque, c.BreakTorque),
            };
        }
    }
}
