#include <zlib.h>

#include <algorithm>

#include "fixstep/import.hpp"
#include "fuzz/fuzz.hpp"
#include "io/binary/codec_bytes.hpp"
#include "io/files/input_file.hpp"

// An input is a PNG, a .glb, an OBJ, or a .gltf with a form feed and its buffer after it.
namespace fixstep::fuzz {
namespace {

bool is_png(std::string_view input) { return input.starts_with("\x89PNG"); }

/// Makes the checksum of each chunk right, so that a change reaches the decoder.
void seal_chunks(Bytes& png) {
  constexpr size_t signature_size = 8;
  constexpr size_t frame_size = 12;
  for (size_t at = signature_size; at + frame_size <= png.size();) {
    uint32_t size = 0;
    for (size_t byte = 0; byte < 4; ++byte) size = size << 8 | png[at + byte];
    if (size > png.size() - at - frame_size) return;
    const uLong sum = crc32(0, &png[at + 4], size + 4);
    at += size + frame_size;
    for (size_t byte = 0; byte < 4; ++byte) png[at - 1 - byte] = static_cast<uint8_t>(sum >> (8 * byte));
  }
}

std::string as_glb(std::string json, const std::string& buffer) {
  const std::string_view uri = R"(, "uri": "rocks.bin")";
  json.erase(json.find(uri), uri.size());
  detail::ByteWriter out;
  out.raw(bytes_of("glTF"));
  for (const size_t word : {size_t{2}, 28 + json.size() + buffer.size(), json.size()}) out.little_endian(word, 4);
  out.raw(bytes_of("JSON" + json));
  out.little_endian(buffer.size(), 4);
  out.raw(bytes_of(std::string{"BIN\0", 4} + buffer));
  return text_of(std::move(out).finish());
}

constexpr const char* sparse_model = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
  "nodes": [{"mesh": 0, "weights": [0], "matrix": [1, 0, 0, 0, 0, 1e-3, 0, 0, 0, 0, -2, 0, 5, 0, 0, 1]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}, {"attributes": {"POSITION": 0}, "mode": 6}]}],
  "accessors": [{"bufferView": 0, "byteOffset": 1, "componentType": 5120, "normalized": true, "count": 4, "type": "VEC3",
    "sparse": {"count": 2, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 1}}}],
  "bufferViews": [{"buffer": 0, "byteLength": 16, "byteStride": 4}, {"buffer": 0, "byteLength": 6}],
  "buffers": [{"uri": "data:;base64,AAEC/wQFBoAICQoLDH8ODw=="}], "extensionsRequired": ["KHR_mesh_quantization"]})";

}  // namespace

void fuzz_surface(const Bytes& input) {
  const std::string text = text_of(input);
  const size_t split = text.starts_with('{') ? std::min(text.find('\f'), text.size()) : text.size();
  const FileReader read = [&](const std::string& path) {
    return path.starts_with("input.") ? text.substr(0, split) : text.substr(std::min(split + 1, text.size()));
  };
  const bool flip = input.size() % 2 == 0;
  const char* model = text.starts_with('{') || text.starts_with("glTF") ? "input.gltf" : "input.obj";
  Volume volume;
  const auto read_volume = [&] {
    volume.geometry = is_png(text) ? Geometry3D{import_heightmap("input.png", {1, -5, 20, flip, read})}
                                   : import_mesh(model, {1, flip, input.size() % 5 == 0 ? "roof" : "", read});
  };
  if (!accepts(read_volume)) return;
  World world;
  world.add({.type = BodyType::Static, .volumes = std::vector{volume}});
  exercise(world);
}

Bytes mutate_surface_file(const Bytes& input, Random& random) {
  if (!is_png(text_of(input))) return mutate_tiled(input, random);
  Bytes png = mutate_bytes(input);
  seal_chunks(png);
  return png;
}

std::vector<Bytes> surface_seeds() {
  const auto sample = [](const char* name) {
    return detail::read_file(std::filesystem::path{"examples/meshes"} / name);
  };
  return {bytes_of(sample("hut.obj")), bytes_of(sample("hills.png")), bytes_of(sparse_model),
          bytes_of(sample("rocks.gltf") + '\f' + sample("rocks.bin")),
          bytes_of(as_glb(sample("rocks.gltf"), sample("rocks.bin")))};
}

}  // namespace fixstep::fuzz
