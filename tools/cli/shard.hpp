#pragma once

#include <cstdint>
#include <string>

namespace fixstep::cli {

/// One of several processes that share a sorted list: it takes every `count`th entry, from `index` on.
struct Shard {
  uint64_t index = 0;
  uint64_t count = 1;
  uint64_t on_this_machine = 1;  ///< How many shards run on this machine, if the launcher says.

  [[nodiscard]] std::string text() const { return std::to_string(index) + "/" + std::to_string(count); }
};

/// Reads "I/N". Throws Error, naming `source`, for anything else.
Shard parse_shard(const std::string& text, const std::string& source);

/// This process's rank under Open MPI, MPICH or Slurm, or else 0/1.
Shard launcher_shard();

}  // namespace fixstep::cli
