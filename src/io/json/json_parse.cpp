#include <algorithm>
#include <nlohmann/json.hpp>

#include "fixstep/limits.hpp"
#include "io/files/printable.hpp"
#include "io/json/json_document.hpp"

namespace fixstep::detail::json {
namespace {

constexpr uint32_t most_depth = 32;
constexpr uint32_t most_values = 64'000'000;  ///< Keys count too.

bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

/// The offset of the quote that closes the string at `start`, or of the text's end.
size_t closing_quote(const std::string& text, size_t start) {
  size_t at = start + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

/// The end of the comment at `start`, or `start` if there is none.
size_t comment_end(const std::string& text, size_t start) {
  if (text[start + 1] == '/') return std::min(text.find_first_of("\r\n", start), text.size());
  const size_t close = text[start + 1] == '*' ? text.find("*/", start + 2) : std::string::npos;
  return close == std::string::npos ? start : close + 2;
}

/// Turns comments and trailing commas into spaces, so that all else keeps its line and column.
void blank_extras(std::string& text) {
  size_t comma = std::string::npos;
  char previous = ',';
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_space(c)) continue;
    if (c == '/') {
      const size_t end = comment_end(text, at);
      if (end == at) return;  // The parser stops here too.
      std::replace_if(
          &text[at], text.data() + end, [](char each) { return each != '\n'; }, ' ');
      at = end - 1;
      continue;
    }
    if (c == '"') at = closing_quote(text, at);
    if ((c == ']' || c == '}') && comma != std::string::npos) text[comma] = ' ';
    comma = c == ',' && previous != '[' && previous != '{' && previous != ',' ? at : std::string::npos;
    previous = c;
  }
}

/// The parser's message, without its prefix and its copy of the input, which may be long or binary.
std::string syntax_cause(std::string message, const std::string& token) {
  const std::string echo = "; last read: '" + token + "'";
  if (const size_t at = message.find(echo); at != std::string::npos) message.erase(at, echo.size());
  if (const size_t at = message.find(" - "); at != std::string::npos) message.erase(0, at + 3);
  if (message.find("ill-formed UTF-8") != std::string::npos) return "the text is not UTF-8: save the file as UTF-8";
  return "not valid JSON: " + message;
}

/// How many bytes one U+FFFD stands for, in a text that starts with no character: all that could have begun one.
size_t broken_length(std::string_view text) {
  size_t length = 1;
  while (length < text.size() && !first_character(std::string(text.substr(0, length + 1)) + "\x80\x80").empty()) {
    ++length;
  }
  return length;
}

}  // namespace

/// Takes the parser's events, and follows along in the text to learn where each value is.
class Document::Builder {
 public:
  using Json = nlohmann::json;

  explicit Builder(Document& document) : document_(document), text_(document.text_) {}

  bool null() { return word(); }
  bool boolean(bool /*value*/) { return word(); }
  bool number_integer(Json::number_integer_t /*value*/) { return word(); }
  bool number_unsigned(Json::number_unsigned_t /*value*/) { return word(); }
  bool number_float(Json::number_float_t /*value*/, const std::string& text) { return word(text.size()); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool key(std::string& value) { return string(value); }
  bool start_object(size_t /*size*/) { return open(); }
  bool start_array(size_t /*size*/) { return open(); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool string(std::string& value) {
    const size_t start = skip_to_token();
    cursor_ = closing_quote(text_, start) + 1;
    if (cursor_ - start - 2 == value.size()) return add(start, value.size());
    document_.unescaped_.push_back(value);
    return add(start, escaped + document_.unescaped_.size() - 1);
  }

  bool parse_error(size_t position, const std::string& token, const Json::exception& error) {
    constexpr int number_overflow = 406;
    if (error.id == number_overflow) {
      word(token.size());
      close_all();
      Value{&document_, last_index()}.fail("the number is out of range", ErrorCode::OutOfRange);
    }
    if (position > text_.size()) {
      throw CutShort(
          ErrorCode::BadFile, document_.place(text_.size(), ""),
          skip_to_token() == text_.size() && document_.nodes_.empty() ? "is empty" : "the text is cut short");
    }
    const bool in_object = !open_.empty() && text_[document_.nodes_[open_.back()].offset] == '{';
    const bool comma_in_number = in_object && is_decimal_digit(text_[cursor_ - 1]) && text_[cursor_] == ',' &&
                                 is_decimal_digit(text_[cursor_ + 1]);
    fail_at(
        std::max<size_t>(position, 1) - 1,
        comma_in_number ? "not valid JSON: a decimal point is a dot, never a comma" : syntax_cause(error.what(), token),
        ErrorCode::BadFile);
  }

  /// The parser takes a zero byte for the end.
  void check_end() {
    if (skip_to_token() < text_.size()) fail_at(cursor_, "not valid JSON: a zero byte", ErrorCode::BadFile);
  }

 private:
  size_t skip_to_token() {
    while (is_space(text_[cursor_]) || text_[cursor_] == ',' || text_[cursor_] == ':') ++cursor_;
    return cursor_;
  }

  bool word(size_t length = 0) {
    const size_t start = skip_to_token();
    const char first = text_[start];
    if (first == 't' || first == 'n' || first == 'f') length = first == 'f' ? 5 : 4;
    if (length == 0) {
      for (length = 1; is_decimal_digit(text_[start + length]);) ++length;
    }
    cursor_ = start + length;
    return add(start, length);
  }

  bool open() {
    const size_t start = skip_to_token();
    if (open_.size() == most_depth) {
      fail_at(start, "nests deeper than the limit of " + std::to_string(most_depth), ErrorCode::LimitExceeded);
    }
    ++cursor_;
    add(start, 0);
    open_.push_back(last_index());
    return true;
  }

  bool close() {
    cursor_ = std::min(skip_to_token() + 1, text_.size());
    document_.nodes_[open_.back()].extent = last_index() + 1;
    open_.pop_back();
    return true;
  }

  void close_all() {
    while (!open_.empty()) close();
  }

  bool add(size_t offset, size_t extent) {
    if (count_ == most_values) {
      fail_at(offset, "holds more than the limit of " + std::to_string(count_) + " values", ErrorCode::LimitExceeded);
    }
    document_.nodes_.push_back({static_cast<uint32_t>(offset), static_cast<uint32_t>(extent)});
    ++count_;
    return true;
  }

  [[nodiscard]] uint32_t last_index() const { return count_ - 1; }

  [[noreturn]] void fail_at(size_t offset, const std::string& cause, ErrorCode code) {
    const uint32_t container = open_.empty() || code != ErrorCode::BadFile ? 0 : open_.back();
    close_all();
    throw Error(code, document_.place(offset, document_.path(container)), cause);
  }

  Document& document_;
  const std::string& text_;
  size_t cursor_ = 0;
  uint32_t count_ = 0;
  std::vector<uint32_t> open_;
};

Value Document::parse(std::string text, uint64_t first_line) {
  if (text.size() > limits::file_bytes) throw Error(ErrorCode::LimitExceeded, source_, "is larger than the limit");
  text_ = std::move(text);
  first_line_ = first_line;
  nodes_.clear();
  unescaped_.clear();
  if (text_.starts_with("\xEF\xBB\xBF")) text_.replace(0, 3, "   ");  // The parser would skip it unseen.
  blank_extras(text_);

  Builder builder{*this};
  const char* start = text_.data();
  // This is json::sax_parse, less the readers of five binary formats that it would link.
  using Input = nlohmann::detail::iterator_input_adapter<const char*>;
  nlohmann::detail::parser<nlohmann::json, Input>{Input{start, start + text_.size()}}.sax_parse(&builder);
  builder.check_end();
  return {this, 0};
}

std::pair<size_t, size_t> Value::span() const {
  const std::string& text = document_->text_;
  const Document::Node node = document_->nodes_[index_];
  if (kind() < Kind::String) return {node.offset, node.offset + node.extent};
  size_t at = node.offset;
  for (int depth = 0; at == node.offset || depth > 0; ++at) {
    const char c = text[at];
    depth += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
    if (c == '"') at = closing_quote(text, at);
  }
  return {node.offset, at};
}

std::string quote(std::string_view text) {
  constexpr std::string_view special = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::string_view character = first_character(text);
    if (character.empty()) {
      quoted += "\xEF\xBF\xBD";
    } else if (const size_t at = special.find(text.front()); at != std::string_view::npos) {
      quoted += {'\\', letters[at]};
    } else if (is_control(character)) {
      quoted += hex_escape("\\u00", character.back());
    } else {
      quoted += character;
    }
    text.remove_prefix(character.empty() ? broken_length(text) : character.size());
  }
  return quoted + '"';
}

}  // namespace fixstep::detail::json
