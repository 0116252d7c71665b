using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Fixstep.Tests
{
    /// <summary>Holds the binding to fixstep.h: what reflection sees becomes assertions for a C compiler.</summary>
    internal static class LayoutTests
    {
        private const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic;

        private static readonly Assembly Binding = typeof(World).Assembly;
        private static readonly string Functions = Read("fixstep.h") + Read("c/lockstep.h") + Read("net.h");
        private static readonly string Header = Read("fixstep.h") + Read("net.h") +
            string.Concat(Directory.GetFiles("include/fixstep/c").Select(path => Read("c/" + Path.GetFileName(path))));

        private static readonly Dictionary<string, string> StructNames = new()
        {
            ["transform"] = "Transform2",
            ["quaternion"] = "FixedQuaternion",
            ["ray"] = "Ray2",
            ["event"] = "WorldEvent",
        };

        private static readonly Dictionary<string, string> ConstantPrefixes = new()
        {
            ["Status"] = "",
            ["ReplayStatus"] = "REPLAY_",
            ["DrawOptions"] = "DRAW_",
            ["FigureKind"] = "FIGURE_",
            ["TablePreset"] = "TABLE_PRESET_",
            ["QueryBits"] = "QUERY_",
            ["CharacterBits"] = "CHARACTER_",
            ["RequestKind"] = "REQUEST_",
            ["Certainty"] = "CERTAINTY_",
            ["NoticeKind"] = "NOTICE_",
            ["SessionStatus"] = "SESSION_",
            ["SeatBits"] = "SEAT_",
            ["HostBits"] = "HOST_",
            ["ClientStatus"] = "CLIENT_",
            ["UpAxis"] = "UP_",
            ["ListenBits"] = "LISTEN_",
        };

        public static void StructsHaveTheHeadersLayout()
        {
            var claims = new List<string>();
            foreach (string name in Matches(Header, @"typedef struct fxs_(\w+) \{"))
            {
                Type type = TwinOf(name);
                claims.Add($"sizeof(fxs_{name}) == {Marshal.SizeOf(type)}");
                foreach (FieldInfo field in type.GetFields(Any | BindingFlags.Instance))
                {
                    claims.Add($"offsetof(fxs_{name}, {Snake(field.Name)}) == {Marshal.OffsetOf(type, field.Name)}");
                }
                // Only a blittable value can be pinned.
                GCHandle.Alloc(Activator.CreateInstance(type), GCHandleType.Pinned).Free();
            }
            Compile(claims);
        }

        /// <summary>Those of c/types.h need no check, as one tool writes them in both languages.</summary>
        public static void ConstantsHaveTheHeadersValues()
        {
            var constants = Binding.GetTypes()
                .Where(type => ConstantPrefixes.ContainsKey(type.Name))
                .SelectMany(type => type.GetFields(BindingFlags.Public | BindingFlags.Static))
                .ToDictionary(NameInC, field => field.GetRawConstantValue());
            IEnumerable<string> missing = Matches(Functions, @"\b(FXS_\w+) =").Except(constants.Keys);
            Expect.Equal(string.Join(" ", missing), "", "are missing");
            Compile(constants.Select(constant => $"{constant.Key} == {constant.Value}").ToList());
        }

        public static void ImportsHaveTheHeadersSignatures()
        {
            Expect.True(Imports().Count() > 90, "the imports were found");
            foreach (MethodInfo import in Imports())
            {
                Match declared = Regex.Match(Header, $@"\n(.*) {import.Name}\(([^)]*)\);");
                IEnumerable<string> inC = declared.Groups[2].Value.Split(',').Where(text => text != "void")
                    .Select(text => Regex.Replace(text, @" \w+$", "")).Prepend(declared.Groups[1].Value);
                IEnumerable<Type> here = import.GetParameters().Select(each => each.ParameterType)
                    .Prepend(import.ReturnType);
                Expect.Equal(string.Join(" ", here.Select(PassedAs)), string.Join(" ", inC.Select(PassedAs)),
                    import.Name);
            }
        }

        internal static IEnumerable<MethodInfo> Imports() =>
            new[] { Binding.GetType("Fixstep.Native"), Binding.GetType("Fixstep.NativeNet") }
                .SelectMany(type => type.GetMethods(Any | BindingFlags.Static))
                .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl));

        private static string PassedAs(Type type) =>
            type.IsPointer ? "Pointer" : (type.IsEnum ? Enum.GetUnderlyingType(type) : type).Name;

        private static string PassedAs(string typeInC) => typeInC.Trim() switch
        {
            string text when text.Contains('*') => "Pointer",
            "fxs_status" => "Int32",
            "uint32_t" => "UInt32",
            "fxs_fixed" or "int64_t" => "Int64",
            "fxs_bool" => "Byte",
            "size_t" => "UIntPtr",
            "double" => "Double",
            string text when text == "uint64_t" || Header.Contains($"typedef uint64_t {text};") => "UInt64",
            string text => text,
        };

        private static string Read(string file) =>
            Regex.Replace(File.ReadAllText("include/fixstep/" + file), @"/\*.*?\*/", "", RegexOptions.Singleline);

        private static IEnumerable<string> Matches(string text, string pattern) =>
            Regex.Matches(text, pattern).Select(match => match.Groups[1].Value);

        private static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

        private static Type TwinOf(string name)
        {
            string wanted = StructNames.GetValueOrDefault(name, name.Replace("_", ""));
            return Binding.GetType("Fixstep.Native" + wanted, false, true)
                ?? Binding.GetType("Fixstep." + wanted, true, true);
        }

        private static string NameInC(FieldInfo constant) =>
            $"FXS_{ConstantPrefixes[constant.DeclaringType.Name]}{Snake(constant.Name)}".ToUpperInvariant();

        private static void Compile(List<string> claims)
        {
            Expect.True(claims.Count > 30, "there is something to check");
            string source = "#include <fixstep/net.h>\n" +
                string.Concat(claims.Select(claim => $"_Static_assert({claim}, \"{claim}\");\n"));
            bool x64 = RuntimeInformation.ProcessArchitecture == Architecture.X64;
            foreach (string target in x64 ? "-m64 -m32".Split(' ') : new[] { string.Empty })
                Expect.Succeeds("CC", $"{target} -ffreestanding -fsyntax-only -Iinclude -x c -", source);
        }
    }
}
