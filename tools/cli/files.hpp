#pragma once

#include <string>
#include <utility>
#include <vector>

#include "fixstep/replay.hpp"
#include "fixstep/scene.hpp"
#include "io/files/output_file.hpp"

namespace fixstep::cli {

enum class FileKind { Scene, Replay, Snapshot };

/// Tells the kind from the file's contents. Anything but a replay or a snapshot counts as a scene.
FileKind kind_of(const std::string& file);

/// As `load_scene`, but a lack of memory is an Error that names the file.
Scene read_scene(const std::string& file);

struct SnapshotFile {
  World world;
  uint32_t simulation = 0;
};

/// Warns if a later simulation wrote it.
SnapshotFile read_snapshot(const std::string& file);
void write_snapshot(const World& world, detail::OutputFile& file);

/// Logs which file holds a recording that could not be finished.
void tell_where_recording_is(const Recorder& recorder);
void warn_if_later_simulation(const std::string& file, uint32_t simulation);
/// For a replay of an earlier simulation, once it has been played.
void warn_if_parted(const ReplayPlayer& player);

/// Refuses two roles, such as "--record" and "the scene", that name one file. Empty names are skipped.
void require_distinct(const std::vector<std::pair<std::string, std::string>>& roles_and_files);

}  // namespace fixstep::cli
