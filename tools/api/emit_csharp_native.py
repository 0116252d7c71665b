"""Emits what C# needs to call fixstep.h and net.h: their functions, their structs and their bits."""
import c_rules
import csharp_names as names
from c_abi import Abi, lay_out
from c_header import Function, Header, Member
from emit_c_types import whole_header
from csharp_names import INDENT, block, statement
from model import Api
from spelling import camel, pascal

BASIC_TYPES = {
    "void": "void",
    "char": "byte",
    "uint8_t": "byte",
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "size_t": "nuint",
    "float": "float",
    "double": "double",
    "fxs_status": "Status",
}
# The hand-written public types that have the layout of a C type. Any other struct gets an internal one.
PUBLIC_TWINS = {
    "fxs_fixed": "Fixed",
    "fxs_vec2": "Vec2",
    "fxs_vec3": "Vec3",
    "fxs_quaternion": "FixedQuaternion",
    "fxs_transform": "Transform2",
    "fxs_transform3": "Transform3",
    "fxs_ray": "Ray2",
    "fxs_ray3": "Ray3",
    "fxs_nearest_search": "NearestSearch",
    "fxs_path_point": "PathPoint",
    "fxs_character": "Character",
    "fxs_character3": "Character3",
    "fxs_scene_info": "SceneInfo",
    "fxs_figure": "Figure",
    "fxs_link_stats": "LinkStats",
    "fxs_pose2": "Pose2",
    "fxs_pose3": "Pose3",
    "fxs_full_pose": "FullPose",
    "fxs_orientation": "Orientation",
    "fxs_frame_body": "FrameBody",
}
PARAMETER_NAMES = {"out": "result", "object": "handle", "base": "x"}


def emit(api: Api) -> dict[str, str]:
    abi = lay_out(api)
    header = whole_header(abi, "net.h")
    engine = whole_header(abi).functions
    sockets = [function for function in header.functions if function not in engine]
    interop = ["using System.Runtime.InteropServices;"]
    twins = PUBLIC_TWINS | {c_rules.handle_name(handle.name): handle.name for handle in abi.handles}
    twins |= {struct.c_name: names.type_name(struct.name) for struct in abi.results.values()}
    unused = "#pragma warning disable CS0649 // The library writes some of the fields."
    return {
        f"{names.FOLDER}/Native.g.cs": names.source_file(interop, _imports("Native", engine, header, twins)),
        f"{names.FOLDER}/NativeNet.g.cs": names.source_file(interop, _imports("NativeNet", sockets, header, twins)),
        f"{names.FOLDER}/NativeStructs.g.cs": names.source_file([unused], _structs(header, twins) + _bits(abi)),
    }


def _basic(header: Header, type: str) -> str:
    return BASIC_TYPES.get(type) or BASIC_TYPES[header.basic_type(type)]


def _stored(header: Header, twins: dict[str, str], type: str) -> str:
    """The type of a value in memory."""
    return twins.get(type) or (names.native_name(type) if type in header.structs else _basic(header, type))


def _imports(class_name: str, functions: list[Function], header: Header, twins: dict[str, str]) -> list[str]:
    def passed(type: str) -> str:
        """A value goes as a plain number, since some targets pass a struct of one field otherwise."""
        target = type.removeprefix("const ").rstrip("*")
        return _stored(header, twins, target) + "*" * type.count("*") if "*" in type else _basic(header, type)

    body = []
    for function in functions:
        parameters = (
            f"{passed(each.type)} {PARAMETER_NAMES.get(each.name, camel(each.name))}" for each in function.parameters
        )
        body += [f"{INDENT * 2}[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"]
        body += statement(
            f"internal static extern {passed(function.result)} {function.name}({', '.join(parameters)});", 2
        )
    return block(f"internal static unsafe partial class {class_name}", body, 1)


def _structs(header: Header, twins: dict[str, str]) -> list[str]:
    def field(member: Member) -> str:
        if member.length:
            return f"public fixed {_basic(header, member.type)} {pascal(member.name)}[{member.length}];"
        return f"public {'ulong' if member.is_pointer else _stored(header, twins, member.type)} {pascal(member.name)};"

    lines = [f"{INDENT}// A pointer is a ulong, as it takes eight bytes on every target.", ""]
    for name, members in header.structs.items():
        if name not in twins:
            body = [INDENT * 2 + field(member) for member in members]
            lines += block(f"internal unsafe struct {names.native_name(name)}", body, 1)
    return lines


def _bits(abi: Abi) -> list[str]:
    lines = []
    for struct in abi.inputs.values():
        body = [f"{INDENT * 2}public const ulong {pascal(bit.name)} = 1UL << {bit.shift};" for bit in struct.bits]
        lines += block(f"internal static class {names.bits_class(struct.name)}", body, 1) if body else []
    return lines
