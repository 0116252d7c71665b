#include "io/import/tiled/node.hpp"

#include <algorithm>
#include <new>

#include "fixstep/decimal.hpp"
#include "io/files/text_encoding.hpp"

namespace fixstep::detail::tiled {

std::optional<std::string_view> Node::find(const char* key) const {
  if (is_xml()) {
    const pugi::xml_attribute attribute = xml_.attribute(key);
    return attribute.empty() ? std::nullopt : std::optional<std::string_view>{attribute.value()};
  }
  const std::optional<json::Value> value = json_.find(key);
  if (!value || value->kind() == json::Kind::Null) return {};
  if (value->kind() == json::Kind::Array || value->kind() == json::Kind::Object) value->fail("must be a plain value");
  return value->text();
}

Fixed Node::number(const char* key, Fixed otherwise) const {
  const std::optional<std::string_view> given = find(key);
  if (!given) return otherwise;
  if (const std::optional<Fixed> value = try_parse_fixed(*given)) return *value;
  fail(json::quote(key) + " must be a number below 2^31, such as 1.5, not " + json::quote_short(*given),
       ErrorCode::InvalidValue);
}

Vec2 Node::pair(const char* x, const char* y, Fixed otherwise) const {
  return {number(x, otherwise), number(y, otherwise)};
}

int64_t Node::integer(const char* key, int64_t least, int64_t most, std::optional<int64_t> otherwise) const {
  const std::optional<std::string_view> given = find(key);
  if (!given && otherwise) return *otherwise;
  if (!given) fail(json::quote(key) + " is missing");
  int64_t value = 0;
  const char* end = given->data() + given->size();
  const std::from_chars_result result = std::from_chars(given->data(), end, value);
  // Some programs write every number with a fraction.
  const std::string_view rest{result.ptr, static_cast<size_t>(end - result.ptr)};
  const bool whole = rest.empty() || (rest.front() == '.' && rest.find_first_not_of('0', 1) == std::string_view::npos);
  if (result.ec == std::errc{} && whole && value >= least && value <= most) return value;
  fail(json::quote(key) + " must be a whole number from " + std::to_string(least) + " to " + std::to_string(most) +
           ", not " + json::quote_short(*given),
       ErrorCode::InvalidValue);
}

std::optional<Node> Node::child(const char* key) const {
  if (is_xml()) return xml_.child(key).empty() ? std::nullopt : std::optional{Node{*file_, xml_.child(key)}};
  const std::optional<json::Value> value = json_.find(key);
  if (!value || value->kind() == json::Kind::Null || (value->kind() == json::Kind::Boolean && value->text() == "false"))
    return {};
  return Node{*file_, *value};
}

std::vector<Node> Node::children(const char* element, const char* list) const {
  std::vector<Node> found;
  if (is_xml()) {
    for (const pugi::xml_node each : xml_.children()) {
      if (each.type() == pugi::node_element && (element == nullptr || std::string_view{element} == each.name()))
        found.emplace_back(*file_, each);
    }
  } else if (const std::optional<Node> items = child(list)) {
    if (items->json_.kind() == json::Kind::Object)
      items->fail("is in the JSON format of Tiled 1.1 or older: save the file with a later Tiled");
    items->json_.expect(json::Kind::Array, "a list");
    for (const json::Value each : items->json_) {
      each.expect(json::Kind::Object, "an object");
      found.emplace_back(*file_, each);
    }
  }
  return found;
}

void Node::fail(const std::string& cause, ErrorCode code) const {
  if (!is_xml()) json_.fail(cause, code);
  throw Error(code, file_->place(xml_.offset_debug() - 1), cause);
}

File::File(std::string path, std::string bytes) : path_(std::move(path)), json_(path_) {
  std::string text = to_utf8(std::move(bytes), path_);
  const size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string::npos) throw Error(ErrorCode::BadFile, path_, "is empty");
  if (std::string_view{"<{[/"}.find(text[start]) == std::string_view::npos)
    throw Error(ErrorCode::BadFile, path_, "is not one of Tiled's files: it is neither XML nor JSON");
  if (text[start] != '<') {
    root_ = {*this, json_.parse(std::move(text))};
    return;
  }
  xml_text_ = std::move(text);
  const pugi::xml_parse_result result = xml_.load_buffer(xml_text_.data(), xml_text_.size());
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc{};
  if (!result)
    throw Error(ErrorCode::BadFile, place(result.offset), std::string("broken XML: ") + result.description());
  root_ = {*this, xml_.document_element()};
  for (pugi::xml_node more = root_.xml().next_sibling(); !more.empty(); more = more.next_sibling()) {
    if (more.type() == pugi::node_element) Node{*this, more}.fail("broken XML: there is a second root element");
  }
}

const Node& File::root_of(std::string_view kind) const {
  // JSON had no "type" before Tiled 1.0, and other editors leave it out.
  const char* mark = kind == "map" ? "layers" : kind == "tileset" ? "tilewidth" : "object";
  if (root_.kind() == kind || (root_.kind().empty() && root_.child(mark))) return root_;
  const std::string found = root_.kind().empty() ? "" : ": it holds a " + json::quote_short(root_.kind());
  throw Error(ErrorCode::BadFile, path_, std::string("is not a Tiled ").append(kind).append(found));
}

std::string File::place(ptrdiff_t offset) const {
  const std::string_view before =
      std::string_view{xml_text_}.substr(0, static_cast<size_t>(std::max<ptrdiff_t>(offset, 0)));
  return path_ + ":" + std::to_string(1 + std::count(before.begin(), before.end(), '\n')) + ":" +
         std::to_string(before.size() - (before.rfind('\n') + 1) + 1);
}

}  // namespace fixstep::detail::tiled
