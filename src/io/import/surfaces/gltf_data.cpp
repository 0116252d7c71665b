#include "io/import/surfaces/gltf_data.hpp"

#include <algorithm>
#include <charconv>

#include "fixstep/limits.hpp"
#include "io/binary/base64.hpp"
#include "io/binary/codec_bytes.hpp"
#include "io/files/input_file.hpp"
#include "io/files/text_encoding.hpp"
#include "io/import/import_files.hpp"

namespace fixstep::detail::gltf {
namespace {

using json::Value;

enum ComponentType : uint32_t { Byte = 5120, UnsignedByte, Short, UnsignedShort, UnsignedInt = 5125, Float };

size_t size_of_component(Value type, bool for_indices) {
  const uint64_t code = json::read_unsigned(type);
  if (code == UnsignedByte || (code == Byte && !for_indices)) return 1;
  if (code == UnsignedShort || (code == Short && !for_indices)) return 2;
  if (code == (for_indices ? UnsignedInt : Float)) return 4;
  type.fail(std::to_string(code) + " is no type for " + (for_indices ? "indices" : "points"));
}

uint32_t count_or_zero(Value object, std::string_view key) {
  const std::optional<Value> value = object.find(key);
  return value ? static_cast<uint32_t>(json::read_unsigned(*value, UINT32_MAX)) : 0;
}

uint32_t needed_count(Value object, std::string_view key) {
  return static_cast<uint32_t>(json::read_unsigned(need(object, key), UINT32_MAX));
}

/// The `size` bytes from the owner's "byteOffset" on.
std::string_view part_of(std::string_view bytes, Value owner, uint64_t size) {
  const uint64_t start = count_or_zero(owner, "byteOffset");
  if (start + size > bytes.size())
    owner.fail("needs " + std::to_string(start + size) + " bytes of data, but there are " +
               std::to_string(bytes.size()));
  return bytes.substr(static_cast<size_t>(start), static_cast<size_t>(size));
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    uint8_t code = 0;
    const char* digits = text.data() + at + 1;
    const bool escape =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(code) : text[at];
    at += escape ? 2 : 0;
  }
  return decoded;
}

}  // namespace

Value need(Value object, std::string_view key) {
  object.expect(json::Kind::Object, "an object");
  const std::optional<Value> value = object.find(key);
  if (!value) object.fail(json::quote(key) + " is missing");
  return *value;
}

uint32_t Accessor::Run::bits(uint32_t element, size_t component) const {
  uint32_t value = 0;
  for (size_t at = 0; at < component_size; ++at)
    value |= uint32_t{static_cast<uint8_t>(bytes[element * stride + component * component_size + at])} << (8 * at);
  return value;
}

uint32_t Accessor::bits(uint32_t element, size_t component) const {
  const auto found = std::lower_bound(sparse_elements_.begin(), sparse_elements_.end(), element);
  if (found == sparse_elements_.end() || *found != element) return dense_.bits(element, component);
  return sparse_.bits(static_cast<uint32_t>(found - sparse_elements_.begin()), component);
}

std::array<SoftFloat, 3> Accessor::point(uint32_t element) const {
  if (element >= size_) {
    throw Error(ErrorCode::OutOfRange, "",
                "has the index " + std::to_string(element) + ", but only " + std::to_string(size_) + " points");
  }
  const auto coordinate = [&](size_t axis) {
    const uint32_t raw = bits(element, axis);
    if (component_type_ == Float) return SoftFloat::from_float_bits(raw);
    const int64_t span = component_type_ <= UnsignedByte ? 0x100 : 0x10000;
    const int64_t most = (component_type_ == Byte || component_type_ == Short ? span / 2 : span) - 1;
    const int64_t whole = raw > most ? raw - span : raw;
    return normalized_ ? SoftFloat{std::max(whole, -most)} / SoftFloat{most} : SoftFloat{whole};
  };
  return {coordinate(0), coordinate(1), coordinate(2)};
}

Asset::Asset(std::string path, std::string bytes, const FileReader& reader)
    : path_(std::move(path)), reader_(reader), document_(path_) {
  root_ = document_.parse(bytes.starts_with("glTF") ? open_container(bytes) : to_utf8(std::move(bytes), path_));
  const Value version = need(need(root_, "asset"), "version");
  if (!json::read_text(version).starts_with("2."))
    version.fail("only glTF 2 is read, not " + json::quote_short(version.text()), ErrorCode::UnsupportedVersion);
}

/// Gives a .glb's JSON, and keeps its binary chunk.
std::string Asset::open_container(std::string_view bytes) {
  try {
    ByteReader in{as_bytes(bytes)};
    const auto text = [&](uint64_t size) {
      const std::span<const uint8_t> part = in.raw(size);
      return std::string(part.begin(), part.end());
    };
    in.raw(4);
    if (in.little_endian(4) != 2) throw Error(ErrorCode::UnsupportedVersion, "", "only glTF 2 is read");
    const uint64_t total = in.little_endian(4);
    const uint64_t json_size = in.little_endian(4);
    if (text(4) != "JSON") in.damaged("its first chunk is not JSON");
    std::string json = text(json_size);
    json.erase(json.find_last_not_of('\0') + 1);  // Some exporters pad with zeros, and not with spaces.
    if (total <= 20 + json_size) return json;
    const uint64_t binary_size = in.little_endian(4);
    if (text(4) == std::string_view{"BIN\0", 4}) binary_chunk_ = text(binary_size);
    return json;
  } catch (const Error& error) {
    throw Error(error.code(), path_, error.cause());
  }
}

const std::vector<Value>& Asset::list(std::string_view name) {
  const auto [entry, is_new] = lists_.try_emplace(name);
  if (const std::optional<Value> items = is_new ? root_.find(name) : std::nullopt) {
    items->expect(json::Kind::Array, "a list");
    for (const Value item : *items) {
      item.expect(json::Kind::Object, "an object");
      entry->second.push_back(item);
    }
  }
  return entry->second;
}

size_t Asset::place_in(std::string_view name, Value reference) {
  const uint64_t place = json::read_unsigned(reference);
  if (place >= list(name).size())
    reference.fail("is past the end of the " + std::to_string(list(name).size()) + " " + std::string(name));
  return static_cast<size_t>(place);
}

const Accessor& Asset::accessor(Value reference, std::string_view type) {
  const size_t place = place_in("accessors", reference);
  const Value given = list("accessors")[place];
  if (json::read_text(need(given, "type")) != type)
    reference.fail("must be an accessor of the type " + std::string(type));
  const auto [entry, is_new] = accessors_.try_emplace(place);
  Accessor& accessor = entry->second;
  if (!is_new) return accessor;

  const size_t components = type == "SCALAR" ? 1 : 3;
  const size_t component_size = size_of_component(need(given, "componentType"), components == 1);
  accessor.size_ = needed_count(given, "count");
  accessor.component_type_ = needed_count(given, "componentType");
  if (const auto normalized = given.find("normalized")) accessor.normalized_ = json::read_bool(*normalized);
  if (given.find("bufferView")) accessor.dense_ = read_run(given, accessor.size_, component_size, components);
  accessor.sparse_.component_size = component_size;
  if (const auto sparse = given.find("sparse")) read_sparse(*sparse, components, accessor);
  return accessor;
}

void Asset::read_sparse(Value sparse, size_t components, Accessor& accessor) {
  const uint32_t count = needed_count(sparse, "count");
  // Accessors may share their bytes, so a small file could ask for any number.
  if ((sparse_count_ += count) > 3 * uint64_t{limits::mesh_triangles})
    sparse.fail("the file has more sparse values than a mesh can use", ErrorCode::LimitExceeded);
  const Value indices = need(sparse, "indices");
  const Accessor::Run elements = read_run(indices, count, size_of_component(need(indices, "componentType"), true), 1);
  accessor.sparse_ = read_run(need(sparse, "values"), count, accessor.sparse_.component_size, components);
  for (uint32_t at = 0; at < count; ++at) {
    const uint32_t element = elements.bits(at, 0);
    if (element >= accessor.size_ || (at > 0 && element <= accessor.sparse_elements_.back()))
      indices.fail("must rise, and stay under the accessor's count");
    accessor.sparse_elements_.push_back(element);
  }
}

Accessor::Run Asset::read_run(Value owner, uint32_t count, size_t component_size, size_t components) {
  const Value view = item("bufferViews", need(owner, "bufferView"));
  const std::string_view bytes = part_of(buffer(need(view, "buffer")), view, needed_count(view, "byteLength"));
  const size_t element_size = component_size * components;
  const size_t given_stride = count_or_zero(view, "byteStride");
  const size_t stride = given_stride == 0 ? element_size : given_stride;
  if (stride < element_size || stride > 252) view.fail("has a byteStride that does not fit its elements");
  return {part_of(bytes, owner, count == 0 ? 0 : uint64_t{count - 1} * stride + element_size), stride, component_size};
}

std::string_view Asset::buffer(Value reference) {
  const size_t place = place_in("buffers", reference);
  const Value given = list("buffers")[place];
  if (place == 0 && binary_chunk_ && !given.find("uri")) return *binary_chunk_;
  const auto [entry, is_new] = buffers_.try_emplace(place);
  if (is_new) {
    entry->second = fetch(need(given, "uri"));
    require_file_size(buffer_bytes_ += entry->second.size(), path_ + " with its buffers");
  }
  return entry->second;
}

std::string Asset::fetch(Value uri) {
  const std::string_view text = json::read_text(uri);
  if (text.starts_with("data:")) {
    constexpr std::string_view mark = ";base64,";
    const size_t at = text.find(mark);
    const auto bytes = at == std::string_view::npos ? std::nullopt : from_base64(text.substr(at + mark.size()));
    if (!bytes) uri.fail("is not base64");
    return {bytes->begin(), bytes->end()};
  }
  // Whatever file it names would end up in the mesh, so a stranger's model may name only its own.
  const std::string relative = referred_path("", percent_decoded(text));
  if (relative.starts_with('/') || relative.starts_with("../") || relative.find(':') != std::string::npos)
    uri.fail("must be a file in the model's folder or under it, not " + json::quote_short(text));
  const std::string path = referred_path(path_, relative);
  std::optional<std::string> bytes = read_for_import(reader_, path);
  if (!bytes) uri.fail("there is no file " + json::quote(path), ErrorCode::Io);
  return std::move(*bytes);
}

}  // namespace fixstep::detail::gltf
