namespace Fixstep
{
    /// <summary>Limits on the centers of bodies. The default value is no bounds.</summary>
    public struct WorldBounds
    {
        public Vec2 Min;
        public Vec2 Max;
        /// <summary>With None, Min and Max must be zero.</summary>
        public BoundsMode Mode;
    }

    /// <summary>Changes to a preset or, with none, to the engine's defaults or a world's present settings.</summary>
    public struct WorldSettings
    {
        public Preset Preset;
        /// <summary>Changes to what a new body takes.</summary>
        public BodyDef? Defaults;
        public uint? TickRate;
        public uint? Substeps;
        public Vec2? Gravity;
        public Response? Response;
        public Fixed? PushStrength;
        public Fixed? MaxSpeed;
        public Fixed? SettleSpeed;
        public bool? Sleep;
        public Mixing? RestitutionMixing;
        public Mixing? FrictionMixing;
        /// <summary>A hint for speed; 0 is automatic.</summary>
        public Fixed? CellSize;
        public WorldBounds? Bounds;
        /// <summary>Replaces every pair's restitution.</summary>
        public Fixed? RestitutionOverride;
        /// <summary>Drops an earlier override, if no new one is given.</summary>
        public bool ClearRestitutionOverride;

        internal readonly unsafe NativeSettings ToNative(Arena arena)
        {
            var fields = new FieldMask(ClearRestitutionOverride ? WorldBits.RestitutionOverride : 0);
            WorldBounds bounds = fields.Put(WorldBits.Bounds, Bounds);
            return new NativeSettings
            {
                Size = (uint)sizeof(NativeSettings),
                Preset = (uint)Preset,
                Defaults = Defaults.HasValue ? (ulong)arena.Copy(Defaults.Value.ToNative(arena)) : 0,
                TickRate = fields.Put(WorldBits.TickRate, TickRate),
                Substeps = fields.Put(WorldBits.Substeps, Substeps),
                Gravity = fields.Put(WorldBits.Gravity, Gravity),
                Response = (uint)fields.Put(WorldBits.Response, Response),
                PushStrength = fields.Put(WorldBits.PushStrength, PushStrength),
                MaxSpeed = fields.Put(WorldBits.MaxSpeed, MaxSpeed),
                SettleSpeed = fields.Put(WorldBits.SettleSpeed, SettleSpeed),
                Sleep = fields.Put(WorldBits.Sleep, Sleep),
                RestitutionMixing = (uint)fields.Put(WorldBits.RestitutionMixing, RestitutionMixing),
                FrictionMixing = (uint)fields.Put(WorldBits.FrictionMixing, FrictionMixing),
                CellSize = fields.Put(WorldBits.CellSize, CellSize),
                BoundsMin = bounds.Min,
                BoundsMax = bounds.Max,
                BoundsMode = (uint)bounds.Mode,
                RestitutionOverride = fields.Put(WorldBits.RestitutionOverride, RestitutionOverride),
                HasRestitutionOverride = Native.Flag(RestitutionOverride.HasValue),
                Fields = fields.Bits,
            };
        }

        internal static WorldSettings FromNative(in NativeSettings c)
        {
            var fields = new FieldMask(c.Fields);
            return new WorldSettings
            {
                TickRate = fields.Get(WorldBits.TickRate, c.TickRate),
                Substeps = fields.Get(WorldBits.Substeps, c.Substeps),
                Gravity = fields.Get(WorldBits.Gravity, c.Gravity),
                Response = fields.Get(WorldBits.Response, (Response)c.Response),
                PushStrength = fields.Get(WorldBits.PushStrength, c.PushStrength),
                MaxSpeed = fields.Get(WorldBits.MaxSpeed, c.MaxSpeed),
                SettleSpeed = fields.Get(WorldBits.SettleSpeed, c.SettleSpeed),
                Sleep = fields.Get(WorldBits.Sleep, c.Sleep != 0),
                RestitutionMixing = fields.Get(WorldBits.RestitutionMixing, (Mixing)c.RestitutionMixing),
                FrictionMixing = fields.Get(WorldBits.FrictionMixing, (Mixing)c.FrictionMixing),
                CellSize = fields.Get(WorldBits.CellSize, c.CellSize),
                Bounds = new WorldBounds { Min = c.BoundsMin, Max = c.BoundsMax, Mode = (BoundsMode)c.BoundsMode },
                RestitutionOverride = c.HasRestitutionOverride != 0 ? c.RestitutionOverride : (Fixed?)null,
                ClearRestitutionOverride = c.HasRestitutionOverride == 0,
            };
        }
    }
}
