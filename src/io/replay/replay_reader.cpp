#include <algorithm>
#include <charconv>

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

ReplayTick read_tick(Value line) {
  Object object{line};
  ReplayTick out;
  if (const auto tick = object.need("tick")) out.tick = json::read_unsigned(*tick, INT64_MAX);
  if (const auto hash = object.need("hash")) out.hash = read_hash(*hash);
  if (const auto commands = object.take("commands")) out.commands = read_commands(*commands);
  if (const auto inputs = object.take("inputs")) out.inputs = read_inputs(*inputs);
  if (const auto hash = object.take("game_hash")) out.game_hash = read_hash(*hash);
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
  finish_line(object);
  return out;
}

}  // namespace

class ReplayReader::Impl {
 public:
  Impl(LineReader lines, const std::string& name) : source(name), lines_(std::move(lines)), document_(name) {
    read_header();
    after_header_ = lines_.place();
    indexed_to_ = after_header_;
    indexed_tick_ = start.tick;
  }

  bool next() {
    if (stopped_) return false;
    const std::optional<Value> line = next_line();
    if (line && !line->find("end_tick")) {
      ReplayTick read = read_tick(*line);
      expect_tick(*line, "tick", read.tick, current().tick + 1);
      tick_ = std::move(read);
      return true;
    }
    if (line) {
      ReplayTick read = read_end(*line);
      expect_tick(*line, "end_tick", read.tick, current().tick);
      if (std::string rest; lines_.next(rest)) {
        throw Error(ErrorCode::BadFile, source + ":" + std::to_string(lines_.place().line),
                    "text follows the last line");
      }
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
    if (keyframe == nullptr) return;
    if (const std::optional<Value> line = next_line()) tick_ = read_tick(*line);
  }

  std::string source;
  uint32_t simulation = 0;
  ReplayTick start;
  std::optional<ReplayTick> end;

 private:
  void read_header() {
    std::string text;
    if (!lines_.next(text)) throw Error(ErrorCode::BadFile, source, "is empty");
    if (text.front() == '\x89')
      throw Error(ErrorCode::BadFile, source, "is not a replay, but a snapshot or other binary file");
    if (text == "{" || text == "[")
      throw Error(ErrorCode::BadFile, source, "is not a replay, whose first line is a whole JSON object");
    if (text.find("}\r{") != std::string::npos)
      throw Error(ErrorCode::BadFile, source, "has lines that end in CR alone: save it with LF or CRLF");
    const Value line = document_.parse(std::move(text), lines_.place().line);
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

  /// Empty at the end of the file, and for a last line that its writer did not live to finish.
  std::optional<Value> next_line() {
    std::string text;
    if (!lines_.next(text)) return {};
    try {
      return document_.parse(std::move(text), lines_.place().line);
    } catch (const json::CutShort&) {
      if (std::string rest; lines_.next(rest)) throw;
    } catch (const Error&) {
      if (lines_.terminated()) throw;
    }
    return {};
  }

  static void expect_tick(Value line, std::string_view key, uint64_t found, uint64_t wanted) {
    if (found == wanted) return;
    line.find(key)->fail("must be " + std::to_string(wanted) + ", not " + std::to_string(found) +
                         ": a line is missing, repeated or out of order");
  }

  /// Skims on as far as `tick`, and parses only the lines that may hold a snapshot.
  void index_keyframes(uint64_t tick) {
    if (indexed_tick_ >= tick) return;
    const LineReader::Place resume = lines_.place();
    lines_.seek(indexed_to_);
    for (std::string text; indexed_tick_ < tick && lines_.next(text); indexed_to_ = lines_.place()) {
      ++indexed_tick_;
      if (text.find("\"snapshot\"") == std::string::npos) continue;
      lines_.seek(indexed_to_);
      const std::optional<Value> line = next_line();
      if (!line || !line->find("snapshot") || !line->find("tick")) continue;
      expect_tick(*line, "tick", json::read_unsigned(*line->find("tick")), indexed_tick_);
      keyframes_.push_back({indexed_tick_, indexed_to_});
    }
    lines_.seek(resume);
  }

  LineReader lines_;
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
