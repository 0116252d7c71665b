#include <algorithm>
#include <atomic>
#include <future>
#include <set>
#include <thread>

#include "cli/console.hpp"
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
  std::string shard;
  std::string reports;
  bool merge = false;
  std::optional<uint64_t> threads;

  void declare(Arguments& arguments) {
    arguments.texts("paths", "PATH", paths, "Replays, or folders to search for *.replay");
    arguments.flag("--json", json, "Print the report as JSON");
    arguments.text("--shard", "I/N", shard, "Take share I of N, from 0 (default: the Open MPI or Slurm rank)");
    arguments.text("--reports", "FOLDER", reports, "Also write the report to FOLDER/shard-I-of-N.json");
    arguments.flag("--merge", merge, "Join shards' reports: the paths are reports, or folders of *.json");
    arguments.number("--threads", threads, 1, limits::threads, "Replays to check at once (default: one for each core)");
  }
};

bool has_extension(const fs::path& file, std::string_view wanted) {
  const std::string extension = path_text(file.extension());
  return std::equal(extension.begin(), extension.end(), wanted.begin(), wanted.end(),
                    [](char a, char b) { return (a | 32) == b; });
}

/// A folder that cannot be searched, or holds nothing to check, is listed itself, and so is reported as unreadable.
void search(const fs::path& folder, std::string_view extension, std::vector<fs::path>& found) {
  std::error_code error;
  for (fs::directory_iterator entry{folder, error}, end; !error && entry != end; entry.increment(error)) {
    std::error_code ignored;
    if (entry->is_directory(ignored)) {
      if (!entry->is_symlink(ignored)) search(entry->path(), extension, found);
    } else if (has_extension(entry->path(), extension)) {
      found.push_back(entry->path());
    }
  }
  if (error) found.push_back(folder);
}

/// In an order that is the same on every machine, so that shards agree on it.
std::vector<fs::path> list_files(const std::vector<std::string>& paths, std::string_view extension) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    const auto before = static_cast<ptrdiff_t>(files.size());
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) search(path, extension, files);
    if (files.begin() + before == files.end()) files.emplace_back(path);
    std::sort(files.begin() + before, files.end(),
              [](const fs::path& a, const fs::path& b) { return a.generic_u8string() < b.generic_u8string(); });
  }
  std::set<fs::path> seen;
  std::erase_if(files, [&](const fs::path& file) { return !seen.insert(file.lexically_normal()).second; });
  return files;
}

Verdict verify_path(const fs::path& path, const std::function<void(uint64_t)>& on_tick) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return verify_replay(path, on_tick);
  const fs::directory_iterator probe{path, error};
  const std::string cause = error ? "cannot be searched: " + error.message() : "holds no *.replay file";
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
    std::error_code shows_up_below;
    fs::create_directories(options.reports, shows_up_below);
    const std::string name = "shard-" + std::to_string(shard.index) + "-of-" + std::to_string(shard.count) + ".json";
    copy.emplace(fs::path(options.reports) / name, detail::OutputFile::Kind::Whole);
  }

  const std::vector<fs::path> all = list_files(options.paths, ".replay");
  std::vector<fs::path> own;
  for (uint64_t i = shard.index; i < all.size(); i += shard.count) own.push_back(all[static_cast<size_t>(i)]);
  if (shard.count > 1) {
    log_info("shard " + shard.text() + " takes " + std::to_string(own.size()) + " of " + std::to_string(all.size()) +
             " replays");
  }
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
  for (const fs::path& file : list_files(options.paths, ".json")) files.push_back(file.string());
  return merge_reports(files);
}

int verify(const VerifyOptions& options) {
  const VerifyReport report = options.merge ? merge(options) : verify_shard(options);
  for (const auto& [file, verdict] : report.rows) {
    if (verdict.status == ReplayStatus::Ok) continue;
    const std::string place = verdict.first_bad_tick ? ": tick " + std::to_string(*verdict.first_bad_tick) : "";
    const std::string message =
        verdict.message.starts_with(file + ":") ? verdict.message : file + place + ": " + verdict.message;
    verdict.status == ReplayStatus::Incomplete ? log_warning(message) : log_error(message);
  }
  print(options.json ? report.json() : report.summary());
  return report.exit_status();
}

const Subcommand verify_command{"verify", "Simulate replays and compare every tick's hash", verify};

}  // namespace
}  // namespace fixstep::cli
