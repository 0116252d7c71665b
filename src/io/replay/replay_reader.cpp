#include <algorithm>
#include <utility>

#include "fixstep/replay.hpp"
#include "io/binary/surface_store.hpp"
#include "io/files/input_file.hpp"
#include "io/files/line_reader.hpp"
#include "io/json/json_read.hpp"
#include "io/replay/line_parsing.hpp"
#include "io/replay/replay_format.hpp"

namespace fixstep {
namespace {

namespace json = detail::json;
namespace replay_lines = detail::replay_lines;
using detail::LineReader;
using json::Value;

bool mentions(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

/// Whether a line is this tick's keyframe as the recorder spells it, which spares parsing it.
bool is_plainly_keyframe(const std::string& text, uint64_t tick) {
  return text.starts_with("{\"tick\":" + std::to_string(tick) + ",") && text.ends_with("\"}") &&
         std::string_view{text}.substr(0, text.rfind('"', text.size() - 3)).ends_with(",\"snapshot\":") &&
         !mentions(text, "\"meta\"");
}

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
    read_addenda(header.start, &match);
    header_end_ = whole_;
    after_header_ = ahead_ ? ahead_->start : lines_.place();
    indexed_to_ = after_header_;
    indexed_tick_ = header.start.tick;
  }

  bool next() {
    if (stopped_) return false;
    std::optional<Line> raw = ahead_ ? std::exchange(ahead_, {}) : read_line();
    const LineEnd line_end = raw ? raw->end : LineEnd{};
    const std::optional<Value> line = parse(std::move(raw));
    if (line && !line->find("end_tick")) {
      ReplayTick read = replay_lines::read_tick(*line, surfaces_);
      expect_tick(*line, "tick", read.tick, current().tick + 1);
      whole_ = line_end;
      read_addenda(read);
      if (match && !read.game_hash) read.game_hash = current().game_hash;  // A match records only its changes.
      tick_ = std::move(read);
      return true;
    }
    if (line) {
      ReplayTick read = replay_lines::read_end(*line, surfaces_);
      expect_tick(*line, "end_tick", read.tick, current().tick);
      if (const std::optional<Line> rest = read_line())
        throw Error(ErrorCode::BadFile, place_of(*rest), "text follows the last line");
      if (!lines_.is_cut()) end = std::move(read);
    }
    stopped_ = true;
    return false;
  }

  [[nodiscard]] const ReplayTick& current() const { return tick_ ? *tick_ : header.start; }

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
    whole_ = header_end_;
    if (keyframe == nullptr) return;
    std::optional<Line> raw = read_line();
    if (raw) whole_ = raw->end;
    const std::optional<Value> line = parse(std::move(raw));
    if (!line)
      throw Error(ErrorCode::BadFile, source, "the keyframe of tick " + std::to_string(keyframe->tick) + " is damaged");
    read_addenda(tick_.emplace(replay_lines::read_tick(*line, surfaces_)));
  }

  void check_rest() { lines_.check_rest(); }

  ResumePoint resume_point() {
    ResumePoint point{.complete = end.has_value(), .tick = current().tick};
    point.options = {.keyframe_interval = match.value_or(RecordedMatch{}).keyframe_interval,
                     .compress = lines_.compressed(),
                     .inputs_only = header.inputs_only};
    if (point.complete) return point;
    detail::StreamEnd kept = lines_.end_at(whole_.offset);
    point.keep_bytes = kept.keep_bytes;
    point.internal = {.text_bytes = whole_.offset,
                      .closing = std::move(kept.closing),
                      .lacks_line_break = !whole_.terminated,
                      .line_hash = current().hash,
                      .game_hash = current().game_hash.value_or(0),
                      .surfaces = surfaces_->names_before(whole_.offset)};
    return point;
  }

  std::string source;
  replay_lines::ReplayHeader header;
  std::optional<RecordedMatch> match;
  std::optional<ReplayTick> end;

 private:
  struct LineEnd {
    uint64_t offset = 0;
    bool terminated = false;
  };

  struct Line {
    std::string text{};
    LineReader::Place start{};
    uint64_t number = 0;
    LineEnd end{};
  };

  std::optional<Line> read_line() {
    Line line{.start = lines_.place()};
    if (!lines_.next(line.text)) return {};
    line.number = lines_.place().line;
    line.end = {lines_.place().offset, lines_.terminated()};
    if (!line.end.terminated) line.end.offset = lines_.line_offset() + line.text.find_last_not_of('\0') + 1;
    return line;
  }

  [[nodiscard]] std::string place_of(const Line& line) const { return source + ":" + std::to_string(line.number); }

  void read_header() {
    std::optional<Line> first = read_line();
    if (!first)
      throw Error(ErrorCode::BadFile, source, lines_.is_cut() ? "is cut short in its first line" : "is empty");
    if (first->text.front() == '\x89')
      throw Error(ErrorCode::BadFile, source, "is not a replay, but a snapshot or other binary file");
    if (first->text == "{" || first->text == "[")
      throw Error(ErrorCode::BadFile, source, "is not a replay, whose first line is a whole JSON object");
    whole_ = first->end;
    const Value line = parse_whole(std::move(*first));
    header = replay_lines::read_header(line, surfaces_);
    replay_lines::read_surfaces(line, 0, *surfaces_);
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
    if (!line->end.terminated) text.erase(text.find_last_not_of('\0') + 1);
    if (text.empty()) return {};
    const bool starts_as_object = text.find('{') == text.find_first_not_of(" \t\r");
    try {
      const uint64_t offset = line->start.offset;
      const Value parsed = parse_whole(std::move(*line));
      replay_lines::read_surfaces(parsed, offset, *surfaces_);
      return parsed;
    } catch (const json::CutShort&) {
      if (!starts_as_object || read_line()) throw;
    }
    return {};
  }

  /// Merges the "after_tick" lines that follow a tick into it. The first other line waits in `ahead_`.
  void read_addenda(ReplayTick& tick, std::optional<RecordedMatch>* begun = nullptr) {
    uint64_t merged_bytes = 0;
    for (ahead_ = read_line(); ahead_ && mentions(ahead_->text, "\"after_tick\""); ahead_ = read_line()) {
      // They are all kept in memory, so together they have the limit of one line.
      detail::require_file_size(merged_bytes += ahead_->text.size(), place_of(*ahead_));
      const std::optional<Value> line = parse(ahead_);
      if (!line || !line->find("after_tick")) return;
      expect_tick(*line, "after_tick", json::read_unsigned(*line->find("after_tick")), tick.tick);
      replay_lines::read_addendum(*line, surfaces_, tick, begun);
      whole_ = ahead_->end;
    }
  }

  static void expect_tick(Value line, std::string_view key, uint64_t found, uint64_t wanted) {
    if (found == wanted) return;
    line.find(key)->fail("must be " + std::to_string(wanted) + ", not " + std::to_string(found) +
                         ": a line is missing, repeated or out of order");
  }

  /// Finds the keyframes up to `tick`. For speed it counts lines, and parses only possible keyframes and addenda,
  /// and the lines with meshes, which a later keyframe may name.
  void index_keyframes(uint64_t tick) {
    if (indexed_tick_ >= tick) return;
    const LineReader::Place resume = lines_.place();
    lines_.seek(indexed_to_);
    for (; indexed_tick_ < tick; indexed_to_ = lines_.place()) {
      std::optional<Line> raw = read_line();
      if (!raw) break;
      const bool has_surfaces = mentions(raw->text, "\"surfaces\"");
      const bool plain =
          !has_surfaces && !mentions(raw->text, "\"snapshot\"") && !mentions(raw->text, "\"after_tick\"");
      if (!plain && !has_surfaces && is_plainly_keyframe(raw->text, indexed_tick_ + 1)) {
        keyframes_.push_back({++indexed_tick_, indexed_to_});
        continue;
      }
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
  replay_lines::Surfaces surfaces_ = std::make_shared<detail::SurfaceStore>();
  std::optional<ReplayTick> tick_;
  bool stopped_ = false;
  LineEnd whole_;  ///< Of the current tick, with its addenda.
  LineEnd header_end_;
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
uint32_t ReplayReader::simulation() const { return impl_->header.simulation; }
bool ReplayReader::inputs_only() const { return impl_->header.inputs_only; }
const std::optional<RecordedMatch>& ReplayReader::match() const { return impl_->match; }
const ReplayTick& ReplayReader::start() const { return impl_->header.start; }
const ReplayTick& ReplayReader::current() const { return impl_->current(); }
bool ReplayReader::next() { return impl_->next(); }
const ReplayTick* ReplayReader::end() const { return impl_->end ? &*impl_->end : nullptr; }

namespace detail {

uint64_t ReplayAccess::keyframe_before(ReplayReader& reader, uint64_t tick) {
  const ReplayReader::Impl::Keyframe* keyframe = reader.impl_->keyframe_before(tick);
  return keyframe != nullptr ? keyframe->tick : reader.start().tick;
}

void ReplayAccess::go_to_keyframe(ReplayReader& reader, uint64_t tick) { reader.impl_->go_to_keyframe(tick); }
void ReplayAccess::check_rest(ReplayReader& reader) { reader.impl_->check_rest(); }
ResumePoint ReplayAccess::resume_point(ReplayReader& reader) { return reader.impl_->resume_point(); }

}  // namespace detail
}  // namespace fixstep
