#include "cli/shard.hpp"

#include <algorithm>
#include <cstdlib>

#include "cli/subcommand.hpp"
#include "fixstep/error.hpp"

namespace fixstep::cli {
namespace {

constexpr uint64_t most_shards = 1'000'000;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_set(const char* name) { return !variable(name).empty(); }

Shard from_variables(const char* index, const char* count) {
  return parse_shard(variable(index) + "/" + variable(count), std::string(index) + "/" + count);
}

}  // namespace

Shard parse_shard(const std::string& text, const std::string& source) {
  const size_t slash = text.find('/');
  const auto index = parse_count(text.substr(0, slash));
  const auto count = slash == std::string::npos ? std::nullopt : parse_count(text.substr(slash + 1));
  if (!index || !count || *index >= *count || *count > most_shards) {
    throw Error(ErrorCode::InvalidValue, source,
                "must be I/N, with I from 0 to N-1 and N at most " + std::to_string(most_shards) + ", not " + text);
  }
  return {*index, *count};
}

Shard launcher_shard() {
  if (is_set("OMPI_COMM_WORLD_RANK")) {
    Shard shard = from_variables("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE");
    shard.on_this_machine = std::max<uint64_t>(1, parse_count(variable("OMPI_COMM_WORLD_LOCAL_SIZE")).value_or(1));
    return shard;
  }
  if (!is_set("SLURM_PROCID")) return {};
  if (is_set("SLURM_STEP_NUM_TASKS")) return from_variables("SLURM_PROCID", "SLURM_STEP_NUM_TASKS");
  // A batch script has a rank and a task count too, but runs alone: as a shard it would skip most of the files.
  const bool batch_script = is_set("SLURM_JOB_ID") && !is_set("SLURM_STEP_ID");
  return batch_script || !is_set("SLURM_NTASKS") ? Shard{} : from_variables("SLURM_PROCID", "SLURM_NTASKS");
}

}  // namespace fixstep::cli
