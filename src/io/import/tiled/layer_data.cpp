#include "io/import/tiled/layer_data.hpp"

#include <charconv>

#include "io/binary/base64.hpp"
#include "io/import/decompress.hpp"
#include "io/json/json_read.hpp"

namespace fixstep::detail::tiled {
namespace {

constexpr uint64_t most_cells_in_layer = uint64_t{1} << 26;
constexpr uint64_t most_cells_in_map = uint64_t{1} << 28;
constexpr int64_t farthest_cell = int64_t{1} << 29;

bool is_space(char each) { return each == ' ' || each == '\n' || each == '\r' || each == '\t'; }

/// An element's text, which a comment may have cut in parts.
std::string text_within(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node part : element.children()) text += part.value();
  return text;
}

std::vector<uint32_t> ids_in_csv(const std::string& text) {
  std::vector<uint32_t> ids;
  const char* at = text.data();
  const char* const end = at + text.size();
  const auto skip_spaces = [&] {
    while (at != end && is_space(*at)) ++at;
  };
  for (skip_spaces(); at != end; skip_spaces()) {
    const char* const start = at;
    const std::from_chars_result result = std::from_chars(at, end, ids.emplace_back());
    at = result.ptr;
    skip_spaces();
    if (result.ec == std::errc{} && (at == end || *at++ == ',')) continue;
    const std::string_view rest{start, static_cast<size_t>(end - start)};
    throw Error(ErrorCode::BadFile, "",
                "cell " + std::to_string(ids.size()) +
                    " is not a tile's ID: " + json::quote_short(rest.substr(0, rest.find(','))));
  }
  return ids;
}

std::vector<uint32_t> ids_in_base64(std::string text, std::string_view compression, size_t count) {
  std::erase_if(text, is_space);
  std::optional<std::vector<uint8_t>> bytes = from_base64(text);
  if (!bytes) throw Error(ErrorCode::BadFile, "", "the data is not base64");
  if (compression == "zlib" || compression == "gzip" || compression == "zstd") {
    bytes = decompress(*bytes, compression == "zstd" ? Compression::Zstd : Compression::Deflate, 4 * count);
  } else if (!compression.empty()) {
    throw Error(ErrorCode::BadFile, "", "the compression " + json::quote_short(compression) + " is unknown");
  }
  if (bytes->size() % 4 != 0) throw Error(ErrorCode::BadFile, "", "the data ends inside a tile's ID");
  std::vector<uint32_t> ids(bytes->size() / 4);
  const uint8_t* next = bytes->data();
  for (uint32_t& id : ids) {
    for (int shift = 0; shift < 32; shift += 8) id |= uint32_t{*next++} << shift;
  }
  return ids;
}

/// `format` has the encoding, and `block` the cells: it is a chunk, or else the same node.
std::vector<uint32_t> ids_in(const Node& format, const Node& block, const std::string& label, size_t count) {
  const std::string_view encoding = format.text("encoding");
  const std::string_view compression = format.text("compression");
  if (!encoding.empty() && encoding != "csv" && encoding != "base64")
    format.fail(label + ": the encoding " + json::quote_short(encoding) + " is unknown");
  if (encoding == "base64") {
    std::string text = block.is_xml() ? text_within(block.xml()) : std::string(block.text("data"));
    return block.blame(label, [&] { return ids_in_base64(std::move(text), compression, count); });
  }
  if (block.is_xml() && encoding == "csv")
    return block.blame(label, [&] { return ids_in_csv(text_within(block.xml())); });
  std::vector<uint32_t> ids;
  if (block.is_xml()) {
    for (const Node& cell : block.children("tile", ""))
      ids.push_back(static_cast<uint32_t>(cell.integer("gid", 0, UINT32_MAX, 0)));
  } else if (const std::optional<Node> data = block.child("data")) {
    data->json().expect(json::Kind::Array, "a list of tiles' IDs");
    for (const json::Value id : data->json()) ids.push_back(static_cast<uint32_t>(json::read_unsigned(id, UINT32_MAX)));
  }
  return ids;
}

}  // namespace

void LayerData::read(const Node& layer, const std::string& label, const std::function<void(const CellRun&)>& take) {
  const std::optional<Node> format = layer.is_xml() ? layer.child("data") : layer;
  if (!format) layer.fail(label + " has no data");
  const auto corner = [](const Node& node, const char* key) {
    return node.integer(key, -farthest_cell, farthest_cell, 0);
  };

  const auto read_block = [&](const Node& block, const Node& sized, int64_t left, int64_t top) {
    const auto width = static_cast<uint64_t>(sized.integer("width", 0, most_cells_in_layer));
    const uint64_t count = width * static_cast<uint64_t>(sized.integer("height", 0, most_cells_in_layer));
    if (count > most_cells_in_layer || (cells_ += count) > most_cells_in_map)
      sized.fail(label + " passes the limit of 2^26 cells in a layer, or 2^28 in a map", ErrorCode::LimitExceeded);
    const std::vector<uint32_t> ids = ids_in(*format, block, label, static_cast<size_t>(count));
    if (ids.size() != count)
      block.fail(label + " has " + std::to_string(ids.size()) + " cells, and its size needs " + std::to_string(count));
    int64_t y = top;
    for (auto row = ids.begin(); row != ids.end(); row += static_cast<ptrdiff_t>(width), ++y) {
      const auto end = row + static_cast<ptrdiff_t>(width);
      for (auto first = row, last = row; first != end; first = last) {
        while (last != end && *last == *first) ++last;
        if (*first == 0) continue;
        take({static_cast<int32_t>(left + (first - row)), static_cast<int32_t>(y), static_cast<uint32_t>(last - first),
              *first});
      }
    }
  };

  const std::vector<Node> chunks = format->children("chunk", "chunks");
  for (const Node& chunk : chunks)
    read_block(chunk, chunk, corner(layer, "x") + corner(chunk, "x"), corner(layer, "y") + corner(chunk, "y"));
  // An empty layer of an infinite map has a size, but no chunks and no cells.
  const std::string_view infinite = layer.file().root().text("infinite");
  const bool has_cells = layer.is_xml() ? !format->xml().first_child().empty() : layer.child("data").has_value();
  if (chunks.empty() && (has_cells || (infinite != "1" && infinite != "true")))
    read_block(*format, layer, corner(layer, "x"), corner(layer, "y"));
}

}  // namespace fixstep::detail::tiled
