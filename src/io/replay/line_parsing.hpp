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

ReplayHeader read_header(json::Value line);
ReplayTick read_tick(json::Value line);
/// Adds the line to `tick`. `match` is null except after the header, the one place where a match may begin.
void read_addendum(json::Value line, ReplayTick& tick, std::optional<RecordedMatch>* match);
ReplayTick read_end(json::Value line);

}  // namespace fixstep::detail::replay_lines
