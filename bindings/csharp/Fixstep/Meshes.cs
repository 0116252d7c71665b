using System;

namespace Fixstep
{
    /// <summary>
    /// A mesh or a heightmap. It never changes and belongs to no world. Whatever uses it holds a reference of its own,
    /// so it may be disposed of at any time. A call that fills a span returns how many values there are.
    /// </summary>
    public abstract unsafe class SharedGeometry : NativeObject
    {
        private protected SharedGeometry() { }

        /// <summary>The same for equal contents, on every platform.</summary>
        public ulong Hash
        {
            get
            {
                ulong hash;
                Check(Native.fxs_content_hash(Handle, &hash));
                return hash;
            }
        }

        /// <summary>Trades a lent handle for one of its own, so that the loan keeps no memory alive.</summary>
        private protected void Adopt(ulong lent)
        {
            ulong own;
            Check(Native.fxs_share(lent, &own));
            Handle = own;
            Check(Native.fxs_destroy(lent));
        }
    }

    /// <summary>A surface of triangles.</summary>
    public sealed unsafe class FixedMesh : SharedGeometry
    {
        /// <summary>A triangle is three indices of points, counter-clockwise as seen from outside.</summary>
        public FixedMesh(ReadOnlySpan<Vec3> points, ReadOnlySpan<int> indices)
        {
            ulong made;
            fixed (Vec3* corners = &Native.Start(points))
            fixed (int* first = &Native.Start(indices))
                Check(Native.fxs_mesh_create(corners, (uint)points.Length, (uint*)first, (uint)indices.Length, &made));
            Handle = made;
        }

        internal FixedMesh(ulong lent) => Adopt(lent);

        public int GetPoints(Span<Vec3> points)
        {
            uint total;
            fixed (Vec3* first = points) Check(Native.fxs_mesh_points(Handle, first, (uint)points.Length, &total));
            return (int)total;
        }

        public int GetIndices(Span<int> indices)
        {
            uint total, room = (uint)indices.Length;
            fixed (int* first = indices) Check(Native.fxs_mesh_indices(Handle, (uint*)first, room, &total));
            return (int)total;
        }
    }

    /// <summary>A terrain: heights on a square grid, with the first at the volume's origin.</summary>
    public sealed unsafe class Heightmap : SharedGeometry
    {
        /// <summary>The heights are rows along y, each of so many samples along x, which are a cell apart.</summary>
        public Heightmap(Fixed cell, int columns, ReadOnlySpan<Fixed> heights)
        {
            ulong made;
            fixed (Fixed* first = &Native.Start(heights))
                Check(Native.fxs_heightmap_create(cell.Raw, (uint)columns, first, (uint)heights.Length, &made));
            Handle = made;
        }

        internal Heightmap(ulong lent) => Adopt(lent);

        public Fixed Cell => GetGrid().Cell;
        public int Columns => GetGrid().Columns;
        public int Rows => GetGrid().Rows;

        public int GetHeights(Span<Fixed> heights)
        {
            uint total, room = (uint)heights.Length;
            fixed (Fixed* first = heights) Check(Native.fxs_heightmap_heights(Handle, first, room, &total));
            return (int)total;
        }

        private (Fixed Cell, int Columns, int Rows) GetGrid()
        {
            Fixed cell;
            uint columns, rows;
            Check(Native.fxs_heightmap_grid(Handle, &cell, &columns, &rows));
            return (cell, (int)columns, (int)rows);
        }
    }
}
