#pragma once

#include <optional>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "fixstep/vec2.hpp"
#include "io/json/json_document.hpp"

// Tiled's XML and JSON formats have nearly the same names, so one reader serves both through this view.
namespace fixstep::detail::tiled {

class File;

/// An XML element or a JSON value. Each reader throws Error, with the place, for a value of another kind.
class Node {
 public:
  Node() = default;
  Node(const File& file, pugi::xml_node element) : file_(&file), xml_(element) {}
  Node(const File& file, json::Value value) : file_(&file), json_(value) {}

  [[nodiscard]] const File& file() const { return *file_; }
  [[nodiscard]] bool is_xml() const { return !xml_.empty(); }
  [[nodiscard]] pugi::xml_node xml() const { return xml_; }
  [[nodiscard]] json::Value json() const { return json_; }
  /// An element's name, or a JSON object's "type".
  [[nodiscard]] std::string_view kind() const { return is_xml() ? xml_.name() : text("type"); }

  /// An attribute, or a member that is no list or object.
  [[nodiscard]] std::optional<std::string_view> find(const char* key) const;
  [[nodiscard]] std::string_view text(const char* key) const { return find(key).value_or(""); }
  [[nodiscard]] Fixed number(const char* key, Fixed otherwise = 0) const;
  [[nodiscard]] Vec2 pair(const char* x, const char* y, Fixed otherwise = 0) const;
  /// With no `otherwise`, the key is required.
  [[nodiscard]] int64_t integer(const char* key, int64_t least, int64_t most,
                                std::optional<int64_t> otherwise = {}) const;
  /// An object's or a tile's class, which most releases of Tiled call its type.
  [[nodiscard]] std::string_view class_name() const { return text("class").empty() ? text("type") : text("class"); }

  [[nodiscard]] std::optional<Node> child(const char* key) const;
  /// The elements of that name, or of any name if it is null; or the objects in that JSON list.
  [[nodiscard]] std::vector<Node> children(const char* element, const char* list) const;

  [[noreturn]] void fail(const std::string& cause, ErrorCode code = ErrorCode::BadFile) const;

  /// Runs code that knows nothing of the file, and gives its Error this place and `what` this is.
  template <class Work>
  decltype(auto) blame(const std::string& what, Work work) const {
    try {
      return work();
    } catch (const Error& error) {
      fail(what + ": " + error.what(), error.code());
    }
  }

 private:
  const File* file_ = nullptr;
  pugi::xml_node xml_;
  json::Value json_;
};

/// A parsed file. Its contents say which format it has, not its name.
class File {
 public:
  File(std::string path, std::string bytes);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Node& root() const { return root_; }
  /// The root, if the file holds this kind of thing: "map", "tileset" or "template".
  [[nodiscard]] const Node& root_of(std::string_view kind) const;
  /// "path:line:column", in XML.
  [[nodiscard]] std::string place(ptrdiff_t offset) const;

 private:
  std::string path_;
  std::string xml_text_;
  pugi::xml_document xml_;
  json::Document json_;
  Node root_;
};

}  // namespace fixstep::detail::tiled
