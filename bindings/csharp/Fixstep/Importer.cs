using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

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

    /// <summary>Makes scenes from the files of other tools.</summary>
    public static unsafe class Importer
    {
        /// <summary>Reads a .tmx or .tmj map.</summary>
        public static ImportedScene Tiled(string path, TiledOptions options = default)
        {
            // In C, zero stands for the default.
            if (options.PixelsPerUnit == 0)
                throw new FixstepException(Status.OutOfRange, "PixelsPerUnit: must be more than 0");
            var files = new Dictionary<string, byte[]>();
            if (options.ReadFile != null)
            {
                files[path] = options.ReadFile(path)
                    ?? throw new FixstepException(Status.Io, path + ": there is no such file");
            }
            while (true)
            {
                try
                {
                    return ImportTiled(path, options, files);
                }
                catch (FixstepException)
                {
                    string[] wanted = Texts(number => (ulong)Native.fxs_import_missing_file(number))
                        .Where(name => !files.ContainsKey(name)).ToArray();
                    if (wanted.Length == 0) throw;
                    foreach (string name in wanted) files[name] = options.ReadFile(name);
                }
            }
        }

        private static ImportedScene ImportTiled(string path, in TiledOptions options, Dictionary<string, byte[]> files)
        {
            using var arena = Arena.Open();
            KeyValuePair<string, byte[]>[] found = files.Where(file => file.Value != null).ToArray();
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

        private static NativeGivenFile ToNative(KeyValuePair<string, byte[]> file, Arena arena) => new()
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
