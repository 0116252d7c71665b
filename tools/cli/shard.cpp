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

Shard mpi_shard(const char* rank, const char* size, const char* local_size) {
  Shard shard = from_variables(rank, size);
  shard.on_this_machine = std::max<uint64_t>(1, parse_count(variable(local_size)).value_or(1));
  return shard;
}

/// Whether `srun` started this process. A batch script or an interactive shell has a rank and a task count too, but
/// runs alone: as a shard it would skip most of the files.
bool is_slurm_task() {
  if (!is_set("SLURM_PROCID")) return false;
  if (!is_set("SLURM_STEP_ID")) return is_set("SLURM_STEP_NUM_TASKS") || !is_set("SLURM_JOB_ID");
  // Slurm keeps the highest 32-bit ids for its batch, extern and interactive steps, and may print them as negative.
  constexpr uint64_t first_special_step = 0xFFFF'FFF0;
  return parse_count(variable("SLURM_STEP_ID")).value_or(first_special_step) < first_special_step;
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

// MPI comes first: inside a Slurm job, its ranks inherit the Slurm variables of the process that launched them.
Shard launcher_shard() {
  if (is_set("OMPI_COMM_WORLD_RANK"))
    return mpi_shard("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE");
  if (is_set("PMI_RANK") && is_set("PMI_SIZE")) return mpi_shard("PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS");
  const char* tasks = is_set("SLURM_STEP_NUM_TASKS") ? "SLURM_STEP_NUM_TASKS" : "SLURM_NTASKS";
  return is_slurm_task() && is_set(tasks) ? from_variables("SLURM_PROCID", tasks) : Shard{};
}

}  // namespace fixstep::cli
