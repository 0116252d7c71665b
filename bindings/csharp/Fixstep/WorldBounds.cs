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
}
