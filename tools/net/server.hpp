#pragma once

#include <filesystem>

#include "fixstep/lockstep_host.hpp"
#include "fixstep/scene.hpp"
#include "net/endpoint.hpp"
#include "net/report.hpp"

namespace fixstep::net {

struct ServerOptions {
  Address address;
  uint32_t players = 2;
  uint32_t matches = 1;
  std::filesystem::path folder = "matches";  ///< For replays and desync dumps.
  LockstepOptions rules;                     ///< The server fills in the seats and the director.
  std::function<void(uint16_t port)> on_listening;
  std::function<void(std::string_view message)> on_warning;
};

/// Hosts the matches until all have ended or `stopping` says so. Returns whether every player stayed in step.
/// If a match or one of its files failed, the others play on, and this throws Error once all have ended.
bool serve_matches(const Scene& scene, const ServerOptions& options, const Reporter& reporter,
                   const std::function<bool()>& stopping);

}  // namespace fixstep::net
