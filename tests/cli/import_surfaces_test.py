"""`fixstep import` of meshes and heightmaps. Expected numbers are worked out in exact fractions."""
import base64
import json
import random
import struct
import unittest
import zlib
from fractions import Fraction

from case import ROOT, Case

HUT = ROOT / "examples/meshes/hut.obj"
FLAT = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
FORMATS = {5120: "b", 5121: "B", 5122: "h", 5123: "H", 5125: "I", 5126: "f"}


def raw(number):
    return round(Fraction(number) * 2**32)


def raws(triangles):
    return [[tuple(map(raw, point)) for point in triangle] for triangle in triangles]


def png(rows, depth=16, color=0, size=None):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    width, height = size or (len(rows[0]) // {0: 1, 2: 3, 3: 1, 4: 2}[color], len(rows))
    pixels = b"".join(b"\0" + struct.pack(f">{len(row)}{'H' if depth == 16 else 'B'}", *row) for row in rows)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, color, 0, 0, 0))
    gamma = chunk(b"gAMA", struct.pack(">I", 45455))
    return b"\x89PNG\r\n\x1a\n" + header + gamma + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b"")


class Model:
    """A glTF file with one primitive."""

    def __init__(self, points=FLAT, indices=None, component=5126, stride=0, **primitive):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]}
        self.json |= {"bufferViews": [], "accessors": [], "meshes": [{"primitives": [primitive]}]}
        primitive["attributes"] = {"POSITION": self.accessor(points, component, "VEC3", stride)}
        if indices:
            primitive["indices"] = self.accessor([[index] for index in indices], 5123, "SCALAR")

    def view(self, elements, component, stride=0):
        data = b"".join(struct.pack(f"<{len(e)}{FORMATS[component]}", *e).ljust(stride, b"\xff") for e in elements)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.json["bufferViews"].append(view | ({"byteStride": stride} if stride else {}))
        self.data += data + bytes(-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, elements, component, kind, stride=0):
        view = self.view(elements, component, stride)
        self.json["accessors"].append(
            {"bufferView": view, "componentType": component, "count": len(elements), "type": kind}
        )
        return len(self.json["accessors"]) - 1

    def text(self, uri=None, **more):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps(self.json | {"buffers": [{"byteLength": len(self.data), "uri": uri}]} | more)

    def glb(self):
        text = self.text(buffers=[{"byteLength": len(self.data)}]).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I", len(text)) + b"JSON" + text + struct.pack("<I", len(self.data)) + b"BIN\0" + self.data
        )
        return b"glTF" + struct.pack("<II", 2, 12 + len(chunks)) + chunks


class Importing(Case):
    def put(self, name, content):
        (self.dir / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def surface(self, name, content, *options):
        scene = json.loads(self.call(0, "import", self.put(name, content), *options).stdout, parse_float=Fraction)
        [surface] = scene["surfaces"].values()
        return surface

    def triangles(self, name, content, *options):
        mesh = self.surface(name, content, "--z-up", *options)
        return raws([mesh["points"][index] for index in triangle] for triangle in mesh["triangles"])

    def refusal(self, name, content, *options):
        return self.call(2, "import", self.put(name, content), *options).stderr


class Obj(Importing):
    def test_numbers_come_from_their_text_and_y_becomes_up(self):
        mesh = self.surface("a.obj", "v 0.1 99999.123456789 -3e-1\nv 1 0 0\nv 0 0 1\nf 1 2 3")
        self.assertEqual(raws([mesh["points"]]), raws([[("0.1", "0.3", "99999.123456789"), (1, 0, 0), (0, -1, 0)]]))

    def test_the_ways_to_write_one_triangle(self):
        for text in [
            "v 0 0 0\rv 1 0 0\rv 0 1 0\rf -3 -2 -1\r",
            "\ufeffmtllib a.mtl\r\n\tv 0 0 0 1 # x\r\nv +1. 0 0 .5 .5 .5\r\nvt 0 0\r\n"
            "v 0 \\\r\n1 0\r\nf 1/1 2//1 3/1/1#x",
            "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 9\nl 1 4\nf 1 2 3\nf 1 1 2\n".encode("utf-16"),
        ]:
            self.assertEqual(self.triangles("a.OBJ", text), raws([FLAT]))

    def test_a_concave_face_is_covered_once_whichever_corner_is_first(self):
        comb = [(0, 0), (2, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
        for side in (1, -1):
            for first in range(len(comb)):
                corners = (comb[first:] + comb[:first])[::side]
                text = "".join(f"v {x} {x} {y}\n" for x, y in corners) + "f " + " ".join(map(str, range(1, 14)))
                areas = [
                    side * ((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0]))
                    for a, b, c in self.triangles("a.obj", text)
                ]
                self.assertEqual((sum(areas), min(areas) >= 0), (2 * 11 * 2**64, True))

    def test_one_object_scaled(self):
        roof = self.triangles("a.obj", HUT.read_text(), "--object", "roof", "--scale", 2)
        self.assertEqual((len(roof), roof[0][0]), (4, (raw(-4), raw(4), raw(3))))
        self.assertIn('did you mean "roof"', self.refusal("a.obj", HUT.read_text(), "--object", "rof"))

    def test_errors_name_the_line(self):
        for line, message in [
            ("f 1 2 4", 'a.obj:4: "4" is none of the 3 points'),
            ("f 0 1 2", '"0" is none'),
            ("f 1 2", "needs three corners"),
            ("v 1,5 2 3", "a decimal point is a dot"),
            ("v 1 nan 3", 'a.obj:4: "nan" is not a number'),
            ("v 0 0 1e6\nf 1 2 4", "a.obj:5: a point is farther out"),
            ("f" + " 1" * 2_000_003, "limit of 2000000 triangles"),
            ("", "a.obj: has no triangles"),
        ]:
            self.assertIn(message, self.refusal("a.obj", "v 0 0 0\nv 1 0 0\r\nv 0 1 0\n" + line))


class Gltf(Importing):
    def test_each_container_gives_the_floats_exactly(self):
        points = [
            struct.unpack("3f", struct.pack("3f", *each)) for each in [(0.1, 1e-30, 99999.9), (1, 0, 0), (0, 1, 0)]
        ]
        model = Model(points, stride=20)
        self.put("a b.bin", model.data)
        for name, content in [("a.gltf", model.text()), ("a.gltf", model.text("a%20b.bin")), ("a.glb", model.glb())]:
            self.assertEqual(self.triangles(name, content), raws([points]))

    def test_nested_transforms_are_rounded_once(self):
        def moved(node, point):
            x, y, z, w = (Fraction(str(part)) for part in node["rotation"])
            v = [Fraction(str(scale)) * part for scale, part in zip(node["scale"], point)]

            def cross(b):
                return [y * b[2] - z * b[1], z * b[0] - x * b[2], x * b[1] - y * b[0]]

            twice = 2 / (x * x + y * y + z * z + w * w)
            parts = zip(v, cross(v), cross(cross(v)), node["translation"])
            return [a + twice * (w * b + c) + Fraction(str(shift)) for a, b, c, shift in parts]

        draw = random.Random(1)
        points = [[draw.randrange(65536) for _ in range(3)] for _ in range(60)]
        nodes = [
            {
                "rotation": [round(draw.uniform(-1, 1), 9) for _ in range(4)],
                "scale": [float(f"{draw.uniform(1, 2):.9f}e{power}") for _ in range(3)],
                "translation": [round(draw.uniform(-9, 9), 9) for _ in range(3)],
            }
            | link
            for power, link in [(3, {"children": [1]}), (-9, {"children": [2]}), (2, {"mesh": 0})]
        ]
        expected = [moved(nodes[0], moved(nodes[1], moved(nodes[2], point))) for point in points]
        text = Model(points, component=5123, stride=8).text(nodes=nodes, extensionsRequired=["KHR_mesh_quantization"])
        self.assertEqual(self.triangles("a.gltf", text), raws(zip(*[iter(expected)] * 3)))

    def test_instances_and_a_mirror_that_keeps_the_front(self):
        mirror = {"name": "twin", "mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1]}
        text = Model().text(nodes=[{"mesh": 0}, mirror, {"mesh": 0}], scenes=[{}, {"nodes": [0, 1]}], scene=1)
        twin = [(5, 0, 0), (5, 1, 0), (4, 0, 0)]
        self.assertEqual(self.triangles("a.gltf", text), raws([FLAT, twin]))
        self.assertEqual(self.triangles("a.gltf", text, "--object", "twin"), raws([twin]))

    def test_strips_and_fans(self):
        a, b, c, d = square = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]
        self.assertEqual(self.triangles("a.gltf", Model(square, mode=5).text()), raws([(a, b, c), (b, d, c)]))
        fan = Model(square, [0, 1, 3, 2], mode=6).text()
        self.assertEqual(self.triangles("a.gltf", fan), raws([(b, d, a), (d, c, a)]))
        self.assertEqual(len(self.surface("a.gltf", fan)["points"]), 4)

    def test_normalized_and_sparse_points(self):
        model = Model([(-128, 127, 0), (9, 9, 9), (0, -64, 1)], component=5120, stride=4)
        sparse = {"count": 1, "indices": {"bufferView": model.view([[1]], 5121), "componentType": 5121}}
        sparse["values"] = {"bufferView": model.view([(127, 0, 0)], 5120)}
        model.json["accessors"][0] |= {"normalized": True, "sparse": sparse}
        expected = [(-1, 1, 0), (1, 0, 0), (0, Fraction(-64, 127), Fraction(1, 127))]
        self.assertEqual(self.triangles("a.gltf", model.text()), raws([expected]))

    def test_refusals_name_the_cause(self):
        plain = Model()
        points = plain.json["accessors"][0]
        endless = {"componentType": 5126, "type": "VEC3", "count": 3 * 2**30}
        for text, message in [
            (Model(indices=[0, 1, 3]).text(), "meshes[0].primitives[0]: has the index 3, but only 3 points"),
            (Model(indices=[0, 1, 2, 0]).text(), "no whole triangles"),
            (Model([(0, 0, float("nan"))] * 3).text(), "infinite or NaN"),
            (Model(mode=1).text(), "has no triangles"),
            (plain.text(accessors=[points | {"count": 6}]), "accessors[0]: needs 72 bytes of data, but there are 36"),
            (plain.text(accessors=[endless]), "limit of 2000000 triangles"),
            (plain.text(nodes=[{"children": [0]}]), "within itself"),
            (plain.text(nodes=[{"mesh": 1}]), "nodes[0].mesh: is past the end"),
            (plain.text(nodes=[{"mesh": 0, "rotation": [0] * 4}]), "rotation: is all zeros"),
            (plain.text(nodes=[{"mesh": 0, "scale": [1e30] * 3}]), "farther out"),
            (plain.text(nodes=[{"mesh": 0, "skin": 0}]), "skins are not read"),
            (plain.text(nodes=[{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {}}}]), "gpu_instancing: is not"),
            (plain.text(extensionsRequired=["KHR_draco_mesh_compression"]), 'draco_mesh_compression" is not read'),
            (plain.text(asset={"version": "1.0"}), "only glTF 2"),
            (plain.text("gone.bin"), 'there is no file "gone.bin"'),
            *((plain.text(uri), "in the model's folder") for uri in ["a/%2e%2e/../b.bin", str(self.dir / "game.json")]),
            (plain.glb()[:-5], "a.gltf: the data ends early"),
        ]:
            self.assertIn(message, self.refusal("a.gltf", text))


class Png(Importing):
    def heights(self, content, *options):
        return [list(map(raw, row)) for row in self.surface("a.png", content, *options)["heights"]]

    def test_samples_are_rounded_once_and_the_top_row_is_last(self):
        rows = [[0, 1, 258], [32768, 65534, 65535]]
        for low, high in [(-100_000, 100_000), (7, -3)]:
            expected = [[raw(low + Fraction(sample * (high - low), 65535)) for sample in row] for row in rows]
            self.assertEqual(self.heights(png(rows), "--low", low, "--high", high), expected[::-1])
            self.assertEqual(self.heights(png(rows), "--low", low, "--high", high, "--y-down"), expected)

    def test_grey_of_any_depth_and_channels(self):
        for content in [
            png([[0, 1], [254, 255]], 8),
            png([[0, 9, 1, 0], [254, 9, 255, 255]], 8, color=4),
            png([[0] * 3 + [257] * 3, [254 * 257] * 3 + [65535] * 3], color=2),
        ]:
            self.assertEqual(self.heights(content, "--high", 255), [[raw(254), raw(255)], [0, raw(1)]])

    def test_refusals_name_the_cause(self):
        good = png([[0, 1], [2, 3]])
        for content, message in [
            (good[:-20] + b"x" + good[-19:], "checksum"),
            (good[:-9], "cut short"),
            (b"GIF89a", "not a PNG"),
            (png([[0, 1]], size=(2, 2)), "cannot be decoded"),
            (png([[0, 1]]), "at least 2 rows"),
            (png([[0]], size=(5000, 5000)), "is 5000 by 5000, past the limit"),
            (png([[0, 0, 0, 1, 1, 2]] * 2, color=2), "not grey at the pixel 1, 0"),
            (png([[0, 1]] * 2, 8, color=3), "palette"),
        ]:
            self.assertIn(message, self.refusal("a.png", content, "--high", 1))
        self.assertIn("--high", self.refusal("a.png", good))
        self.assertIn("--scale: is only for a mesh", self.refusal("a.png", good, "--high", 1, "--scale", 2))


class Into(Importing):
    def test_it_adds_or_replaces_one_entry_and_keeps_all_other_text(self):
        start = """{"format": "fixstep-scene", "version": 1, // "}
          "bodies": [{"volumes": [{"type": "mesh", "use": "hut"}]}],
          "queries": [{"type": "ground_under", "position": [1, 0, 9.0]}]"""
        self.put("game.json", start + ",}")
        into = ["--into", "game.json", "-o", "game.json"]
        for scale in (1, 2):
            self.assertEqual(self.report(0, "import", HUT, "--scale", scale, *into)["triangle_count"], 14)
            self.call(0, "import", HUT, "--name", "}", *into)
            self.assertAlmostEqual(self.report(0, "run", "game.json")["queries"][0]["height"], 3.1 * scale)
        text = (self.dir / "game.json").read_text()
        self.assertEqual((text[: len(start)], text.count("triangles")), (start, 2))

        self.assertIn('"hut" is not a mesh', self.refusal("hut.png", png([[0, 1]] * 2), "--high", 1, *into))
        self.assertEqual((self.dir / "game.json").read_text(), text)
        self.assertIn("hut.obj", self.refusal("hut.obj", HUT.read_text(), "-o", "hut.obj"))


if __name__ == "__main__":
    unittest.main()
