#pragma once

#include <set>

#include "fixstep/net_server.hpp"
#include "net/report.hpp"

namespace fixstep::net {

/// Prints what happens on a server, and keeps what its exit status depends on.
class ServerLog {
 public:
  ServerLog(const Reporter& reporter, Reporter::Log warn, uint32_t players, bool spectators)
      : reporter_(reporter), warn_(warn), players_(players), spectators_(spectators) {}

  /// Prints the match's tokens.
  void announce(Match& match, bool resumed) const;
  void listening(const std::string& host, const ListenInfo& server, Fixed max_speed) const;
  void report(const ServerEvent& event);

  [[nodiscard]] bool in_step() const { return in_step_; }
  /// For a match that failed, in play or on disk.
  void throw_if_any_failed() const;

 private:
  void report_notice(const ServerEvent& event);
  void report_links(Match& match) const;

  const Reporter& reporter_;
  Reporter::Log warn_;
  uint32_t players_;
  bool spectators_;
  bool in_step_ = true;
  std::set<uint64_t> failed_matches_;
  std::string first_failure_;
};

}  // namespace fixstep::net
