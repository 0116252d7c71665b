#include "cli/files.hpp"

#include <istream>

#include "cli/console.hpp"
#include "fixstep/snapshot.hpp"
#include "io/files/input_file.hpp"
#include "io/files/line_reader.hpp"
#include "io/json/json_document.hpp"
#include "io/replay/replay_format.hpp"
#include "io/snapshot/snapshot_state.hpp"

namespace fixstep::cli {
namespace {

namespace fs = std::filesystem;

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  if (fs::exists(a, error)) return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
  const fs::path full = fs::weakly_canonical(fs::absolute(a, error), error);
  return !error && full == fs::weakly_canonical(fs::absolute(b, error), error);
}

bool is_replay_header(std::string line) {
  const size_t mention = line.find(detail::replay_format);
  if (mention == std::string::npos) return false;
  detail::json::Document document{""};
  try {
    const auto format = document.parse(std::move(line)).find("format");
    return format && format->text() == detail::replay_format;
  } catch (const Error&) {
    return true;  // The replay reader will say what is wrong with it.
  }
}

[[noreturn]] void refuse_memory(const std::string& file) {
  throw Error(ErrorCode::LimitExceeded, file, "needs more memory than there is");
}

SnapshotFile parse_snapshot(const std::string& bytes, const std::string& file) {
  try {
    return {load_snapshot(detail::as_bytes(bytes)), snapshot_simulation(detail::as_bytes(bytes))};
  } catch (const Error& error) {
    throw Error(error.code(), file, error.what());
  }
}

}  // namespace

FileKind kind_of(const std::string& file) {
  const auto in = detail::open_input(file);
  std::error_code error;
  if (!fs::is_regular_file(file, error))
    throw Error(ErrorCode::Io, file, "cannot be read twice: save it to a file first");
  std::string start(32, '\0');
  in->read(start.data(), std::ssize(start));
  if (detail::was_a_snapshot(detail::as_bytes(start))) return FileKind::Snapshot;
  if (detail::starts_as_zstd(start)) return FileKind::Replay;
  detail::LineReader lines{fs::path{file}};
  std::string first;
  lines.next(first);
  return is_replay_header(std::move(first)) ? FileKind::Replay : FileKind::Scene;
}

Scene read_scene(const std::string& file) {
  try {
    return load_scene(file);
  } catch (const std::bad_alloc&) {
    refuse_memory(file);
  }
}

SnapshotFile read_snapshot(const std::string& file) {
  try {
    SnapshotFile snapshot = parse_snapshot(detail::read_file(file), file);
    warn_if_later_simulation(file, snapshot.simulation);
    return snapshot;
  } catch (const std::bad_alloc&) {
    refuse_memory(file);
  }
}

void write_snapshot(const World& world, detail::OutputFile& file) {
  const std::vector<uint8_t> bytes = save_snapshot(world);
  file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void tell_where_recording_is(const Recorder& recorder) {
  log_warning("the recording up to tick " + std::to_string(recorder.written_tick()) + " is in " +
              detail::path_text(recorder.location()));
}

void warn_if_later_simulation(const std::string& file, uint32_t simulation) {
  if (simulation <= simulation_number) return;
  log_warning(file + " is of simulation " + std::to_string(simulation) + ", and this is " +
              std::to_string(simulation_number) + ": it plays, but its hashes cannot be compared");
}

void warn_if_parted(const ReplayPlayer& player) {
  const ReplayReader& reader = player.reader();
  if (!player.parted_at() || reader.simulation() > simulation_number) return;
  log_warning(reader.source() + " is of simulation " + std::to_string(reader.simulation()) + ", and from tick " +
              std::to_string(*player.parted_at()) + " it is the recorded game only at its keyframes");
}

void require_distinct(const std::vector<std::pair<std::string, std::string>>& roles_and_files) {
  for (auto a = roles_and_files.begin(); a != roles_and_files.end(); ++a) {
    for (auto b = a + 1; b != roles_and_files.end(); ++b) {
      if (a->second.empty() || b->second.empty() || !same_file(a->second, b->second)) continue;
      throw Error(ErrorCode::InvalidValue, b->second, "is given for both " + a->first + " and " + b->first);
    }
  }
}

}  // namespace fixstep::cli
