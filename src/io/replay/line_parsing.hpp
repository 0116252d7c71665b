#pragma once

#include "fixstep/replay.hpp"
#include "io/json/json_document.hpp"

// Reads each kind of line of a replay. A bad one throws Error with its place.
namespace fixstep::detail::replay_lines {

struct ReplayHeader {
  uint32_t simulation = 0;
  bool inputs_only = false;
  ReplayTick start;
};

using Surfaces = std::shared_ptr<SurfaceStore>;

/// Stores the meshes and heightmaps that a line of any kind gives. Call it before reading the line's commands.
void read_surfaces(json::Value line, uint64_t offset, SurfaceStore& surfaces);

ReplayHeader read_header(json::Value line, const Surfaces& surfaces);
ReplayTick read_tick(json::Value line, const Surfaces& surfaces);
/// Adds the line to `tick`. `match` is null except after the header, the one place where a match may begin.
void read_addendum(json::Value line, const Surfaces& surfaces, ReplayTick& tick, std::optional<RecordedMatch>* match);
ReplayTick read_end(json::Value line, const Surfaces& surfaces);

}  // namespace fixstep::detail::replay_lines
