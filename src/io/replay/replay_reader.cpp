#include <algorithm>
#include <charconv>
#include <utility>

#include "fixstep/replay.hpp"
#include "io/binary/base64.hpp"
#include "io/files/input_file.hpp"
#include "io/json/json_records.hpp"
#include "io/replay/replay_format.hpp"

namespace fixstep {
namespace {

namespace json = detail::json;
using detail::LineReader;
using json::Object;
using json::Value;

uint64_t read_hash(Value value) {
  const std::string_view text = json::read_text(value);
  const char* end = text.data() + text.size();
  uint64_t hash = 0;
  if (text.size() != 16 || std::from_chars(text.data(), end, hash, 16).ptr != end) {
    value.fail("must be 16 hexadecimal digits, not " + json::quote_short(text));
  }
  return hash;
}

std::vector<uint8_t> read_bytes(Value value) {
  std::optional<std::vector<uint8_t>> bytes = detail::from_base64(json::read_text(value));
  if (!bytes) value.fail("is not base64");
  return std::move(*bytes);
}

std::vector<RecordedCommand> read_commands(Value list) {
  std::vector<RecordedCommand> commands;
  json::read_list_size(list, limits::commands);
  json::RecordReader reader;
  for (const Value item : list) {
    Object object{item};
    RecordedCommand& recorded = commands.emplace_back();
    reader.read_keys(object, recorded.command);
    if (const auto due = object.take("due")) recorded.due = json::read_unsigned(*due);
    object.finish();
  }
  return commands;
}

std::vector<RecordedInput> read_inputs(Value list) {
  std::vector<RecordedInput> inputs;
  json::read_list_size(list, limits::commands);
  for (const Value item : list) {
    Object object{item};
    RecordedInput& input = inputs.emplace_back();
    if (const auto player = object.need("player")) {
      input.player = static_cast<uint32_t>(json::read_unsigned(*player, UINT32_MAX));
    }
    if (const auto bytes = object.need("bytes")) input.bytes = read_bytes(*bytes);
    object.finish();
  }
  return inputs;
}

/// Any line may hold "meta", which is for other programs.
void finish_line(Object& line) {
  if (const auto meta = line.take("meta")) meta->expect(json::Kind::Object, "an object");
  line.finish();
}

/// Adds a line's inputs and game hash to those that `out` has.
void read_game_data(Object& line, ReplayTick& out) {
  if (const auto inputs = line.take("inputs")) {
    for (RecordedInput& input : read_inputs(*inputs)) out.inputs.push_back(std::move(input));
  }
  if (const auto hash = line.take("game_hash")) out.game_hash = read_hash(*hash);
}

ReplayTick read_tick(Value line) {
  Object object{line};
  ReplayTick out;
  if (const auto tick = object.need("tick")) out.tick = json::read_unsigned(*tick, INT64_MAX);
  if (const auto hash = object.need("hash")) out.hash = read_hash(*hash);
  if (const auto commands = object.take("commands")) out.commands = read_commands(*commands);
  read_game_data(object, out);
  if (const auto snapshot = object.take("snapshot")) out.snapshot = read_bytes(*snapshot);
  finish_line(object);
  return out;
}

ReplayTick read_end(Value line) {
  Object object{line};
  ReplayTick out;
  if (const auto tick = object.need("end_tick")) out.tick = json::read_unsigned(*tick);
  if (const auto hash = object.need("end_hash")) out.hash = read_hash(*hash);
  if (const auto commands = object.take("commands")) out.commands = read_commands(*commands);
  if (const auto hash = object.take("game_hash")) out.game_hash = read_hash(*hash);
  finish_line(object);
  return out;
}

bool mentions(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

/// For a line that does not parse: what joined it to the next, if that is the fault, or else null.
const char* joined_lines_cause(const std::string& text) {
  if (mentions(text, "\r{")) return "has lines that end in CR alone: save it with LF or CRLF";
  if (mentions(text, "}{")) return "has lost its line ends: several lines are joined into one";
  return nullptr;
}

}  // namespace

class ReplayReader::Impl {
 public:
  Impl(LineReader lines, const std::string& name) : source(name), lines_(std::move(lines)), document_(name) {
    read_header();
    read_addenda(start);
    after_header_ = ahead_ ? ahead_->start : lines_.place();
    indexed_to_ = after_header_;
    indexed_tick_ = start.tick;
  }

  bool next() {
    if (stopped_) return false;
    const std::optional<Value> line = parse(ahead_ ? std::exchange(ahead_, {}) : read_line());
    if (line && !line->find("end_tick")) {
      ReplayTick read = read_tick(*line);
      expect_tick(*line, "tick", read.tick, current().tick + 1);
      read_addenda(read);
      tick_ = std::move(read);
      return true;
    }
    if (line) {
      ReplayTick read = read_end(*line);
      expect_tick(*line, "end_tick", read.tick, current().tick);
      if (const std::optional<Line> rest = read_line())
        throw Error(ErrorCode::BadFile, place_of(*rest), "text follows the last line");
      end = std::move(read);
    }
    stopped_ = true;
    return false;
  }

  [[nodiscard]] const ReplayTick& current() const { return tick_ ? *tick_ : start; }

  struct Keyframe {
    uint64_t tick = 0;
    LineReader::Place place;
  };

  const Keyframe* keyframe_before(uint64_t tick) {
    index_keyframes(tick);
    const auto later = std::partition_point(keyframes_.begin(), keyframes_.end(),
                                            [&](const Keyframe& keyframe) { return keyframe.tick <= tick; });
    return later == keyframes_.begin() ? nullptr : &*(later - 1);
  }

  void go_to_keyframe(uint64_t tick) {
    const Keyframe* keyframe = keyframe_before(tick);
    lines_.seek(keyframe != nullptr ? keyframe->place : after_header_);
    stopped_ = false;
    end.reset();
    tick_.reset();
    ahead_.reset();
    if (keyframe == nullptr) return;
    if (const std::optional<Value> line = parse(read_line())) read_addenda(tick_.emplace(read_tick(*line)));
  }

  std::string source;
  uint32_t simulation = 0;
  ReplayTick start;
  std::optional<ReplayTick> end;

 private:
  struct Line {
    std::string text{};
    LineReader::Place start{};
    uint64_t number = 0;
    bool terminated = false;
  };

  std::optional<Line> read_line() {
    Line line{.start = lines_.place()};
    if (!lines_.next(line.text)) return {};
    line.number = lines_.place().line;
    line.terminated = lines_.terminated();
    return line;
  }

  [[nodiscard]] std::string place_of(const Line& line) const { return source + ":" + std::to_string(line.number); }

  void read_header() {
    std::optional<Line> first = read_line();
    if (!first) throw Error(ErrorCode::BadFile, source, "is empty");
    if (first->text.front() == '\x89')
      throw Error(ErrorCode::BadFile, source, "is not a replay, but a snapshot or other binary file");
    if (first->text == "{" || first->text == "[")
      throw Error(ErrorCode::BadFile, source, "is not a replay, whose first line is a whole JSON object");
    const Value line = parse_whole(std::move(*first));
    json::check_format(line, detail::replay_format, detail::replay_version);
    Object object{line};
    object.take("format");
    object.take("version");
    if (const auto number = object.need("simulation")) {
      simulation = static_cast<uint32_t>(json::read_unsigned(*number, UINT32_MAX));
    }
    if (const auto tick = object.need("start_tick")) start.tick = json::read_unsigned(*tick, INT64_MAX);
    if (const auto hash = object.need("start_hash")) start.hash = read_hash(*hash);
    if (const auto snapshot = object.need("snapshot")) start.snapshot = read_bytes(*snapshot);
    finish_line(object);
  }

  /// Throws CutShort for a line that stops partway.
  Value parse_whole(Line line) {
    const char* cause = joined_lines_cause(line.text);
    try {
      return document_.parse(std::move(line.text), line.number);
    } catch (const json::CutShort&) {
      throw;
    } catch (const Error&) {
      if (cause == nullptr) throw;
      throw Error(ErrorCode::BadFile, place_of(line), cause);
    }
  }

  /// Empty at the end of the file, and for a last line that was cut: the start of a JSON object, valid as far as it
  /// goes. Any other damage is an Error, since it may hide ticks that were never checked.
  std::optional<Value> parse(std::optional<Line> line) {
    if (!line) return {};
    std::string& text = line->text;
    // After a power cut, some file systems fill the unwritten end of a file with zeros.
    if (!line->terminated) text.erase(text.find_last_not_of('\0') + 1);
    if (text.empty()) return {};
    const bool starts_as_object = text.find('{') == text.find_first_not_of(" \t\r");
    try {
      return parse_whole(std::move(*line));
    } catch (const json::CutShort&) {
      if (!starts_as_object || read_line()) throw;
    }
    return {};
  }

  /// Merges the "after_tick" lines that follow a tick into it. The first other line waits in `ahead_`.
  void read_addenda(ReplayTick& tick) {
    for (ahead_ = read_line(); ahead_ && mentions(ahead_->text, "\"after_tick\""); ahead_ = read_line()) {
      const std::optional<Value> line = parse(ahead_);
      if (!line || !line->find("after_tick")) return;
      Object object{*line};
      expect_tick(*line, "after_tick", json::read_unsigned(*object.take("after_tick")), tick.tick);
      read_game_data(object, tick);
      finish_line(object);
    }
  }

  static void expect_tick(Value line, std::string_view key, uint64_t found, uint64_t wanted) {
    if (found == wanted) return;
    line.find(key)->fail("must be " + std::to_string(wanted) + ", not " + std::to_string(found) +
                         ": a line is missing, repeated or out of order");
  }

  /// Finds the keyframes up to `tick`. For speed it counts lines, and parses only possible keyframes and addenda.
  void index_keyframes(uint64_t tick) {
    if (indexed_tick_ >= tick) return;
    const LineReader::Place resume = lines_.place();
    lines_.seek(indexed_to_);
    for (; indexed_tick_ < tick; indexed_to_ = lines_.place()) {
      std::optional<Line> raw = read_line();
      if (!raw) break;
      const bool plain = !mentions(raw->text, "\"snapshot\"") && !mentions(raw->text, "\"after_tick\"");
      const std::optional<Value> line = plain ? std::nullopt : parse(std::move(raw));
      if (line && line->find("after_tick")) continue;
      ++indexed_tick_;
      if (!line || !line->find("snapshot") || !line->find("tick")) continue;
      expect_tick(*line, "tick", json::read_unsigned(*line->find("tick")), indexed_tick_);
      keyframes_.push_back({indexed_tick_, indexed_to_});
    }
    lines_.seek(resume);
  }

  LineReader lines_;
  std::optional<Line> ahead_;  ///< Read from `lines_`, but not used yet.
  json::Document document_;
  std::optional<ReplayTick> tick_;
  bool stopped_ = false;
  LineReader::Place after_header_;
  std::vector<Keyframe> keyframes_;
  LineReader::Place indexed_to_;
  uint64_t indexed_tick_ = 0;
};

ReplayReader::ReplayReader(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
ReplayReader::ReplayReader(const std::filesystem::path& file)
    : impl_(std::make_unique<Impl>(LineReader{file}, detail::path_text(file))) {}
ReplayReader::ReplayReader(std::istream& in, const std::string& source)
    : impl_(std::make_unique<Impl>(LineReader{in, source}, source)) {}
ReplayReader ReplayReader::from_text(std::string text, const std::string& source) {
  return ReplayReader{std::make_unique<Impl>(LineReader{std::move(text), source}, source)};
}
ReplayReader::ReplayReader(ReplayReader&& other) noexcept = default;
ReplayReader& ReplayReader::operator=(ReplayReader&& other) noexcept = default;
ReplayReader::~ReplayReader() = default;

const std::string& ReplayReader::source() const { return impl_->source; }
uint32_t ReplayReader::simulation() const { return impl_->simulation; }
const ReplayTick& ReplayReader::start() const { return impl_->start; }
const ReplayTick& ReplayReader::current() const { return impl_->current(); }
bool ReplayReader::next() { return impl_->next(); }
const ReplayTick* ReplayReader::end() const { return impl_->end ? &*impl_->end : nullptr; }

uint64_t ReplayReader::keyframe_before(uint64_t tick) {
  const Impl::Keyframe* keyframe = impl_->keyframe_before(tick);
  return keyframe != nullptr ? keyframe->tick : start().tick;
}

void ReplayReader::go_to_keyframe(uint64_t tick) { impl_->go_to_keyframe(tick); }

}  // namespace fixstep
