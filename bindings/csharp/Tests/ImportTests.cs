using System.Collections.Generic;
using System.IO;
using System.Text;

namespace Fixstep.Tests
{
    internal static class ImportTests
    {
        public static void MeshesAndHeightmapsImport()
        {
            var options = new MeshOptions { Scale = 2, ZUp = true, ObjectName = "roof" };
            using FixedMesh roof = Importer.Mesh("examples/meshes/hut.obj", options);
            var points = new Vec3[6];
            Expect.Equal(roof.GetPoints(points), 6);
            Expect.Equal(points[0], new Vec3(-4, 4, 3));

            options = new MeshOptions { ReadFile = path => File.ReadAllBytes("examples/meshes/" + path) };
            using FixedMesh given = Importer.Mesh("rocks.gltf", options);
            using FixedMesh rocks = Importer.Mesh("examples/meshes/rocks.gltf");
            Expect.Equal(given.Hash, rocks.Hash);

            var heights = new HeightmapOptions { Cell = 2, High = 12 };
            using Heightmap hills = Importer.Heightmap("examples/meshes/hills.png", heights);
            Expect.Equal((hills.Cell, hills.Columns, hills.Rows), ((Fixed)2, 17, 9));
        }

        public static void AMapImportsFromTheDiskOrFromTheCaller()
        {
            ImportedScene level = Importer.Tiled("examples/tiled/level.tmx", new TiledOptions { PixelsPerUnit = 16 });
            using var player = new ScenePlayer(Encoding.UTF8.GetBytes(level.Text));
            Vec2 start = player.World.GetState(player.World.FindByName("start")).Position;
            Expect.Equal(start, new Vec2(Fixed.Ratio(5, 2), -7));
            Expect.True(string.Join("\n", level.Notes).Contains("\"Sky\""), "the layer with nothing solid is named");

            var asked = new List<string>();
            byte[] Read(string path)
            {
                asked.Add(path);
                return File.ReadAllBytes("examples/tiled/" + path);
            }
            var options = new TiledOptions { PixelsPerUnit = 16, ReadFile = Read };
            Expect.Equal(Importer.Tiled("level.tmx", options).Text, level.Text);
            Expect.Equal(string.Join(" ", asked), "level.tmx tiles.tsx crate.tj");

            (options.SolidLayers, options.SkippedLayers, options.YDown) = (new[] { "Sky" }, new[] { "Ground" }, true);
            string text = Importer.Tiled("level.tmx", options).Text;
            Expect.True(text.Contains("\"Sky\"") && !text.Contains("\"Ground\"") && text.Contains("[2.5,7]"), text);
        }

        public static void AMissingTilesetIsNamed()
        {
            static byte[] Read(string path) => path == "tiles.tsx" ? null : File.ReadAllBytes("examples/tiled/" + path);
            var error = Expect.Throws<FixstepException>(
                () => Importer.Tiled("level.tmx", new TiledOptions { ReadFile = Read }));
            Expect.True(error.Message.Contains("there is no file \"tiles.tsx\""), error.Message);
        }

        public static void TilesMerge()
        {
            MergedTiles merged = Tiles.Merge(new TileGrid
            {
                CellSize = new Vec2(2, 2),
                Tiles = new[] { new TileDef { Shapes = new[] { new Shape { Type = ShapeType.Box, Width = 2, Height = 2 } } } },
                Runs = new[] { new TileRun { Count = 3 }, new TileRun { X = 3 } },
            });
            Shape[] shapes = merged.Bodies[0].Shapes;
            Expect.Equal((shapes.Length, shapes[0].Width, shapes[0].Offset), (1, 8, new Vec2(3, 0)));
        }
    }
}
