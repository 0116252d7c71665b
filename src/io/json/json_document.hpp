#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fixstep/error.hpp"

// Parsed JSON that keeps each number's text and each value's place, in eight bytes a value.
namespace fixstep::detail::json {

enum class Kind : uint8_t { Null, Boolean, Number, String, Array, Object };

class Document;

/// The Error for a text that stops in the middle of a value.
class CutShort : public Error {
 public:
  using Error::Error;
};

class Value {
 public:
  /// Visits an array's items, or an object's keys.
  class Iterator {
   public:
    Iterator(const Document* document, uint32_t index, bool keys) : document_(document), index_(index), keys_(keys) {}
    Value operator*() const { return {document_, index_}; }
    Iterator& operator++();
    bool operator==(const Iterator& other) const { return index_ == other.index_; }

   private:
    const Document* document_;
    uint32_t index_;
    bool keys_;
  };

  Value() = default;
  Value(const Document* document, uint32_t index) : document_(document), index_(index) {}

  [[nodiscard]] Kind kind() const;
  /// A string's characters, or a number or a literal as it was written.
  [[nodiscard]] std::string_view text() const;
  /// The value of a key.
  [[nodiscard]] Value value() const { return {document_, index_ + 1}; }
  [[nodiscard]] Iterator begin() const { return {document_, index_ + 1, kind() == Kind::Object}; }
  [[nodiscard]] Iterator end() const;
  [[nodiscard]] size_t size() const;
  [[nodiscard]] std::optional<Value> find(std::string_view key) const;

  /// Where it starts and ends in the document's text.
  [[nodiscard]] std::pair<size_t, size_t> span() const;

  /// Throws unless the value is of this kind. `wanted` says what belongs here: "a number".
  void expect(Kind kind, std::string_view wanted) const;
  /// Throws Error with the file, the line, the column and the path.
  [[noreturn]] void fail(const std::string& cause, ErrorCode code = ErrorCode::BadFile) const;
  /// Rethrows an Error of the engine with the line and column of the field that it names, within this value.
  [[noreturn]] void fail(const Error& error) const;

 private:
  friend class Document;
  [[nodiscard]] std::optional<Value> child(std::string_view step) const;

  const Document* document_ = nullptr;
  uint32_t index_ = 0;
};

class Document {
 public:
  explicit Document(std::string source) : source_(std::move(source)) {}
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  /// Accepts comments and trailing commas. Values from an earlier call become invalid.
  Value parse(std::string text, uint64_t first_line = 1);

 private:
  friend class Value;
  class Builder;

  struct Node {
    uint32_t offset;
    uint32_t extent;  ///< A container's end in `nodes_`, a length, or `escaped` plus a place in `unescaped_`.
  };
  static constexpr uint32_t escaped = uint32_t{1} << 31;

  [[nodiscard]] uint32_t after(uint32_t index) const;
  [[nodiscard]] std::string path(uint32_t index) const;
  [[nodiscard]] std::string place(size_t offset, const std::string& path) const;

  std::string source_;
  std::string text_;
  uint64_t first_line_ = 1;
  std::deque<Node> nodes_;
  std::vector<std::string> unescaped_;
};

/// A JSON string literal with every control character escaped. Bytes that are not UTF-8 become U+FFFD.
std::string quote(std::string_view text);
/// The same, cut to a length that suits a message.
std::string quote_short(std::string_view text);

}  // namespace fixstep::detail::json
