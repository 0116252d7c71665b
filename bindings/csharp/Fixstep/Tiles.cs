namespace Fixstep
{
    public static unsafe class Tiles
    {
        /// <summary>Joins the rectangles of neighbouring tiles, and gives static bodies to add to a world.</summary>
        public static MergedTiles Merge(in TileGrid grid)
        {
            using var arena = Arena.Open();
            NativeTileGrid given = grid.ToNative(arena);
            var merged = new NativeMergedTiles { Size = (uint)sizeof(NativeMergedTiles) };
            FixstepException.Check(Native.fxs_merge_tiles(&given, &merged));
            return merged.ToValue();
        }
    }
}
