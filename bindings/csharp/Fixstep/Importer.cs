using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using GivenFile = System.Collections.Generic.KeyValuePair<string, byte[]>;

namespace Fixstep
{
    public struct TiledOptions
    {
        /// <summary>Lengths in the map are divided by this. Default: 1.</summary>
        public Fixed? PixelsPerUnit;
        /// <summary>Keeps the map's y axis. Otherwise y is negated.</summary>
        public bool YDown;
        /// <summary>Layers or groups in which every tile is solid.</summary>
        public string[] SolidLayers;
        /// <summary>Layers or groups to leave out.</summary>
        public string[] SkippedLayers;
        /// <summary>If given, only properties whose names start with it set keys.</summary>
        public string PropertyPrefix;
        /// <summary>The path of the file with the classes' default values.</summary>
        public string Project;
        /// <summary>
        /// In place of the file system: gives a file's bytes, or null if there is none. It is asked once for the map,
        /// and once for each file that the map refers to.
        /// </summary>
        public Func<string, byte[]> ReadFile;
    }

    public struct ImportedScene
    {
        /// <summary>JSON, for a <see cref="ScenePlayer"/> or a file. It has been checked.</summary>
        public string Text;
        /// <summary>What was left out, and why. Show them to the level's author.</summary>
        public string[] Notes;
    }

    public struct MeshOptions
    {
        /// <summary>Lengths in the file are multiplied by this. Default: 1.</summary>
        public Fixed? Scale;
        /// <summary>Keeps the file's axes. Otherwise its (x, y, z) becomes (x, -z, y).</summary>
        public bool ZUp;
        /// <summary>If given, only this object or group of an OBJ, or this glTF node with its children.</summary>
        public string ObjectName;
        /// <summary>In place of the file system, for the model and its buffers. It gives null for no file.</summary>
        public Func<string, byte[]> ReadFile;
    }

    public struct HeightmapOptions
    {
        /// <summary>The distance between pixels. Default: 1.</summary>
        public Fixed? Cell;
        /// <summary>The height of black.</summary>
        public Fixed Low;
        /// <summary>The height of white. It must differ from <see cref="Low"/>.</summary>
        public Fixed High;
        /// <summary>The top row is at y = 0. Otherwise the bottom row is.</summary>
        public bool YDown;
        /// <summary>In place of the file system. It gives null for no file.</summary>
        public Func<string, byte[]> ReadFile;
    }

    /// <summary>Makes scenes, meshes and heightmaps from the files of other tools.</summary>
    public static unsafe class Importer
    {
        /// <summary>Reads a .tmx or .tmj map.</summary>
        public static ImportedScene Tiled(string path, TiledOptions options = default)
        {
            RefuseZero(options.PixelsPerUnit, nameof(options.PixelsPerUnit));
            return WithFiles(path, options.ReadFile, files => ImportTiled(path, options, files));
        }

        /// <summary>Reads an .obj, .gltf or .glb file.</summary>
        public static FixedMesh Mesh(string path, MeshOptions options = default)
        {
            RefuseZero(options.Scale, nameof(options.Scale));
            return new FixedMesh(WithFiles(path, options.ReadFile, files => ImportMesh(path, options, files)));
        }

        /// <summary>Reads a grey PNG of 16 bits or fewer.</summary>
        public static Heightmap Heightmap(string path, HeightmapOptions options)
        {
            RefuseZero(options.Cell, nameof(options.Cell));
            return new Heightmap(WithFiles(path, options.ReadFile, files => ImportHeightmap(path, options, files)));
        }

        /// <summary>In C, zero stands for the default.</summary>
        private static void RefuseZero(Fixed? value, string option)
        {
            if (value == 0) throw new FixstepException(Status.OutOfRange, option + ": must be more than 0");
        }

        /// <summary>Imports again with the files that the last try asked for, until it has them all.</summary>
        private static T WithFiles<T>(string path, Func<string, byte[]> read, Func<GivenFile[], T> import)
        {
            var files = new Dictionary<string, byte[]>();
            if (read != null)
                files[path] = read(path) ?? throw new FixstepException(Status.Io, path + ": there is no such file");
            while (true)
            {
                try
                {
                    return import(files.Where(file => file.Value != null).ToArray());
                }
                catch (FixstepException)
                {
                    string[] wanted = Texts(number => (ulong)Native.fxs_import_missing_file(number))
                        .Where(name => !files.ContainsKey(name)).ToArray();
                    if (wanted.Length == 0) throw;
                    foreach (string name in wanted) files[name] = read(name);
                }
            }
        }

        private static ulong ImportMesh(string path, in MeshOptions options, GivenFile[] found)
        {
            using var arena = Arena.Open();
            var native = new NativeMeshOptions
            {
                Size = (uint)sizeof(NativeMeshOptions),
                Files = (ulong)arena.CopyAll(found, ToNative),
                FileCount = (uint)found.Length,
                Scale = options.Scale ?? 1,
                Object = (ulong)arena.Copy(options.ObjectName),
                ZUp = Native.Flag(options.ZUp),
            };
            ulong mesh;
            FixstepException.Check(Native.fxs_import_mesh(arena.Copy(path), &native, &mesh));
            return mesh;
        }

        private static ulong ImportHeightmap(string path, in HeightmapOptions options, GivenFile[] found)
        {
            using var arena = Arena.Open();
            var native = new NativeHeightmapOptions
            {
                Size = (uint)sizeof(NativeHeightmapOptions),
                Files = (ulong)arena.CopyAll(found, ToNative),
                FileCount = (uint)found.Length,
                Cell = options.Cell ?? 1,
                Low = options.Low,
                High = options.High,
                YDown = Native.Flag(options.YDown),
            };
            ulong heightmap;
            FixstepException.Check(Native.fxs_import_heightmap(arena.Copy(path), &native, &heightmap));
            return heightmap;
        }

        private static ImportedScene ImportTiled(string path, in TiledOptions options, GivenFile[] found)
        {
            using var arena = Arena.Open();
            var native = new NativeTiledOptions
            {
                Size = (uint)sizeof(NativeTiledOptions),
                Files = (ulong)arena.CopyAll(found, ToNative),
                FileCount = (uint)found.Length,
                PixelsPerUnit = options.PixelsPerUnit ?? 1,
                SolidLayers = (ulong)arena.CopyAll(options.SolidLayers, ToNative),
                SolidLayerCount = (uint)(options.SolidLayers?.Length ?? 0),
                SkippedLayers = (ulong)arena.CopyAll(options.SkippedLayers, ToNative),
                SkippedLayerCount = (uint)(options.SkippedLayers?.Length ?? 0),
                PropertyPrefix = (ulong)arena.Copy(options.PropertyPrefix),
                Project = (ulong)arena.Copy(options.Project),
                YDown = Native.Flag(options.YDown),
            };
            void* text;
            nuint size;
            FixstepException.Check(Native.fxs_import_tiled(arena.Copy(path), &native, &text, &size));
            return new ImportedScene
            {
                Text = Encoding.UTF8.GetString((byte*)text, (int)size),
                Notes = Texts(number => (ulong)Native.fxs_import_note(number)),
            };
        }

        private static NativeGivenFile ToNative(GivenFile file, Arena arena) => new()
        {
            Path = (ulong)arena.Copy(file.Key),
            Bytes = (ulong)arena.CopyAll(file.Value),
            ByteCount = (ulong)file.Value.Length,
        };

        private static NativeLayerName ToNative(string layer, Arena arena) => new() { Name = (ulong)arena.Copy(layer) };

        /// <summary>What a function gives for 0, 1 and so on, until it gives null.</summary>
        private static string[] Texts(Func<uint, ulong> textOf)
        {
            var texts = new List<string>();
            for (ulong address; (address = textOf((uint)texts.Count)) != 0;) texts.Add(Native.Text(address));
            return texts.ToArray();
        }
    }
}
