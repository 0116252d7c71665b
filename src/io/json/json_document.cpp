#include "io/json/json_document.hpp"

#include <algorithm>
#include <charconv>

namespace fixstep::detail::json {
namespace {

bool is_plain_key(std::string_view key) {
  const auto plain = [](char c) { return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z'); };
  return !key.empty() && key.size() <= 40 && std::all_of(key.begin(), key.end(), plain);
}

void append_step(std::string& path, std::string_view step) {
  if (!path.empty() && !step.empty() && step.front() != '[') path += '.';
  path += step;
}

}  // namespace

Value::Iterator& Value::Iterator::operator++() {
  index_ = document_->after(index_ + (keys_ ? 1 : 0));
  return *this;
}

Kind Value::kind() const {
  switch (document_->text_[document_->nodes_[index_].offset]) {
    case '{':
      return Kind::Object;
    case '[':
      return Kind::Array;
    case '"':
      return Kind::String;
    case 't':
    case 'f':
      return Kind::Boolean;
    case 'n':
      return Kind::Null;
    default:
      return Kind::Number;
  }
}

std::string_view Value::text() const {
  const Document::Node node = document_->nodes_[index_];
  if (node.extent >= Document::escaped) return document_->unescaped_[node.extent - Document::escaped];
  const char* start = document_->text_.data() + node.offset;
  return {start + (*start == '"' ? 1 : 0), *start == '{' || *start == '[' ? 0 : node.extent};
}

Value::Iterator Value::end() const { return {document_, document_->after(index_), false}; }

size_t Value::size() const {
  size_t count = 0;
  for ([[maybe_unused]] const Value item : *this) ++count;
  return count;
}

std::optional<Value> Value::find(std::string_view key) const {
  if (kind() != Kind::Object) return {};
  for (const Value each : *this) {
    if (each.text() == key) return each.value();
  }
  return {};
}

void Value::expect(Kind wanted_kind, std::string_view wanted) const {
  const Kind actual = kind();
  if (actual == wanted_kind) return;
  std::string found{text().substr(0, 40)};
  if (actual == Kind::String) found = "the text " + quote_short(text());
  if (actual == Kind::Array) found = "a list";
  if (actual == Kind::Object) found = "an object";
  fail("must be " + std::string(wanted) + ", not " + found, ErrorCode::InvalidValue);
}

void Value::fail(const std::string& cause, ErrorCode code) const {
  throw Error(code, document_->place(document_->nodes_[index_].offset, document_->path(index_)), cause);
}

std::optional<Value> Value::child(std::string_view step) const {
  if (step.front() != '[') {
    // A "shape" with settings of its own is read as `shapes[0]`, so the engine's error names that.
    if (step == "shapes" && !find(step)) return find("shape");
    return step == "geometry" ? *this : find(step);
  }
  size_t wanted = 0;
  std::from_chars(step.data() + 1, step.data() + step.size(), wanted);
  if (kind() == Kind::Object && wanted == 0) return *this;
  for (const Value item : *this) {
    if (wanted-- == 0) return item;
  }
  return {};
}

void Value::fail(const Error& error) const {
  Value nearest = *this;
  std::string_view rest = error.field();
  while (!rest.empty()) {
    const size_t length = std::min(rest.find_first_of(".[", 1), rest.size());
    const std::optional<Value> next = nearest.child(rest.substr(0, length));
    if (!next) break;
    nearest = *next;
    rest.remove_prefix(length + (length < rest.size() && rest[length] == '.' ? 1 : 0));
  }
  std::string path = document_->path(nearest.index_);
  append_step(path, rest);
  throw Error(error.code(), document_->place(document_->nodes_[nearest.index_].offset, path), error.cause());
}

uint32_t Document::after(uint32_t index) const {
  const Node node = nodes_[index];
  return text_[node.offset] == '{' || text_[node.offset] == '[' ? node.extent : index + 1;
}

std::string Document::path(uint32_t index) const {
  std::string result;
  for (Value parent{this, 0}; parent.index_ < index;) {
    const bool keyed = parent.kind() == Kind::Object;
    size_t count = 0;
    for (const Value entry : parent) {
      parent = keyed ? entry.value() : entry;
      if (after(parent.index_) > index) {
        if (keyed)
          append_step(result, is_plain_key(entry.text()) ? std::string(entry.text()) : quote_short(entry.text()));
        if (!keyed) result += "[" + std::to_string(count) + "]";
        break;
      }
      ++count;
    }
  }
  return result;
}

std::string Document::place(size_t offset, const std::string& path) const {
  const std::string_view before = std::string_view(text_).substr(0, offset);
  const std::string_view line_start = before.substr(before.rfind('\n') + 1);
  const uint64_t line = first_line_ + std::count(before.begin(), before.end(), '\n');
  const auto column =
      1 + std::count_if(line_start.begin(), line_start.end(), [](char c) { return (c & 0xC0) != 0x80; });
  return source_ + ":" + std::to_string(line) + ":" + std::to_string(column) + (path.empty() ? "" : ": " + path);
}

std::string quote_short(std::string_view text) {
  constexpr size_t longest = 60;
  return text.size() <= longest ? quote(text) : quote(text.substr(0, longest)) + "...";
}

}  // namespace fixstep::detail::json
