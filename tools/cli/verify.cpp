#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "cli/console.hpp"
#include "cli/file_search.hpp"
#include "cli/subcommand.hpp"
#include "cli/verify_report.hpp"
#include "io/files/input_file.hpp"
#include "io/files/output_file.hpp"

namespace fixstep::cli {
namespace {

namespace fs = std::filesystem;
using detail::path_text;

struct VerifyOptions {
  std::vector<std::string> paths;
  bool json = false;
  bool require_complete = false;
  std::string shard;
  std::string reports;
  bool merge = false;
  std::optional<uint64_t> threads;

  void declare(Arguments& arguments) {
    arguments.texts("paths", "PATH", paths, "Replays, or folders to search for *.replay and *.replay.zst");
    arguments.flag("--json", json, "Print the report as JSON");
    arguments.flag("--require-complete", require_complete, "Exit with 2 if a replay is cut short");
    arguments.text("--shard", "I/N", shard, "Take share I of N, from 0 (default: the MPI or Slurm rank)");
    arguments.text("--reports", "FOLDER", reports, "Also write the report to FOLDER/shard-I-of-N.json");
    arguments.flag("--merge", merge, "Join shards' reports: the paths are reports, or folders of *.json");
    arguments.number("--threads", threads, 1, limits::threads, "Replays to check at once (default: one for each core)");
  }
};

Verdict verify_path(const fs::path& path, const std::function<void(uint64_t)>& on_tick) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return verify_replay(path, on_tick);
  const fs::directory_iterator probe{path, error};
  const std::string cause = error ? "cannot be searched: " + error.message() : "holds no *.replay file, plain or .zst";
  return {.status = ReplayStatus::Unreadable, .message = path_text(path) + ": " + cause};
}

void verify_all(const std::vector<fs::path>& files, uint64_t threads, VerifyReport& report) {
  report.rows.resize(files.size());
  Progress progress{"replays", files.size()};
  std::atomic<size_t> next{0};
  std::atomic<size_t> done{0};
  const auto on_tick = [&](uint64_t tick) {
    if (progress.due()) progress.update(done, ", at tick " + std::to_string(tick));
  };
  const auto work = [&] {
    for (size_t i = next++; i < files.size(); i = next++, ++done) {
      report.rows[i] = {path_text(files[i]), verify_path(files[i], on_tick)};
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<uint64_t>(threads, files.size()))
    others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

VerifyReport verify_shard(const VerifyOptions& options) {
  VerifyReport report{options.shard.empty() ? launcher_shard() : parse_shard(options.shard, "--shard")};
  const Shard& shard = report.shard;
  std::optional<detail::OutputFile> copy;
  if (!options.reports.empty()) {
    std::error_code ignored;  // If this fails, so does opening the file.
    fs::create_directories(options.reports, ignored);
    const std::string name = "shard-" + std::to_string(shard.index) + "-of-" + std::to_string(shard.count) + ".json";
    copy.emplace(fs::path(options.reports) / name, detail::OutputFile::Kind::Whole);
  }

  const std::vector<fs::path> all = list_files(options.paths, {".replay", ".replay.zst"});
  report.total_replays = all.size();
  std::vector<fs::path> own;
  for (uint64_t i = shard.index; i < all.size(); i += shard.count) own.push_back(all[static_cast<size_t>(i)]);
  verify_all(own, options.threads.value_or(std::thread::hardware_concurrency() / shard.on_this_machine), report);

  if (copy) copy->write(report.json());
  if (copy) copy->commit();
  return report;
}

VerifyReport merge(const VerifyOptions& options) {
  if (!options.shard.empty() || !options.reports.empty()) {
    throw Error(ErrorCode::InvalidValue, "", "--merge takes neither --shard nor --reports");
  }
  std::vector<std::string> files;
  for (const fs::path& file : list_files(options.paths, {".json"})) files.push_back(file.string());
  return merge_reports(files);
}

int verify(const VerifyOptions& options) {
  const VerifyReport report = options.merge ? merge(options) : verify_shard(options);
  for (const auto& [file, verdict] : report.rows) {
    if (verdict.status == ReplayStatus::Ok) continue;
    const std::string place = verdict.first_bad_tick ? ": tick " + std::to_string(*verdict.first_bad_tick) : "";
    const std::string message =
        verdict.message.starts_with(file + ":") ? verdict.message : file + place + ": " + verdict.message;
    exit_status_of(verdict.status, options.require_complete) == exit_ok ? log_warning(message) : log_error(message);
  }
  print(options.json ? report.json() : report.summary());
  return report.exit_status(options.require_complete);
}

const Subcommand verify_command{"verify", "Simulate replays and compare every tick's hash", verify};

}  // namespace
}  // namespace fixstep::cli
