#pragma once

#include <string>
#include <vector>

#include "cli/shard.hpp"
#include "fixstep/replay.hpp"

namespace fixstep::cli {

struct VerifyReport {
  struct Row {
    std::string file;
    Verdict verdict;
  };

  Shard shard;
  uint64_t total_replays = 0;  ///< In all shards together.
  std::vector<Row> rows;

  /// One line.
  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string summary() const;
  /// The worst row decides.
  [[nodiscard]] int exit_status(bool require_complete) const;
};

int exit_status_of(ReplayStatus status, bool require_complete);

/// Joins the reports in these files, one to a line. Throws Error unless each shard is there exactly once, and all
/// found the same number of replays.
VerifyReport merge_reports(const std::vector<std::string>& files);

}  // namespace fixstep::cli
