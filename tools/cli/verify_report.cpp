#include "cli/verify_report.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <istream>

#include "cli/console.hpp"
#include "cli/subcommand.hpp"
#include "geometry/range_checks.hpp"
#include "io/binary/base64.hpp"
#include "io/files/input_file.hpp"
#include "io/files/line_reader.hpp"
#include "io/json/json_read.hpp"
#include "io/json/json_write.hpp"

namespace fixstep::cli {
namespace {

namespace json = detail::json;

constexpr auto status_names =
    std::to_array<std::string_view>({"ok", "desync", "incomplete", "other_simulation", "unreadable", "needs_game"});

std::string_view name_of(ReplayStatus status) { return status_names.at(static_cast<size_t>(status)); }

VerifyReport::Row read_row(json::Value value) {
  json::Object object{value};
  VerifyReport::Row row;
  const auto is_given = [](const std::optional<json::Value>& each) { return each && each->kind() != json::Kind::Null; };
  if (const auto file = object.need("file")) row.file = json::read_text(*file);
  if (const auto exact = object.take("file_bytes")) {
    const auto bytes = detail::from_base64(json::read_text(*exact));
    if (!bytes) exact->fail("is not base64");
    row.file.assign(bytes->begin(), bytes->end());
  }
  if (const auto status = object.need("status")) {
    row.verdict.status = static_cast<ReplayStatus>(json::read_choice(*status, status_names));
  }
  if (const auto ticks = object.need("ticks")) row.verdict.ticks = json::read_unsigned(*ticks);
  if (const auto bad = object.take("first_bad_tick"); is_given(bad))
    row.verdict.first_bad_tick = json::read_unsigned(*bad);
  if (const auto message = object.take("message")) row.verdict.message = json::read_text(*message);
  object.finish();
  return row;
}

/// `seen` has an entry for each shard, once the first report is read.
void merge_one(json::Value value, VerifyReport& merged, std::vector<bool>& seen) {
  json::Object object{value};
  const auto label = object.need("shard");
  const auto replays = object.need("replays");
  const auto total = object.take("total_replays");
  object.finish();

  const std::string text{json::read_text(*label)};
  Shard shard;
  try {
    shard = parse_shard(text, "");
  } catch (const Error& error) {
    label->fail(error);
  }
  if (seen.empty()) seen.resize(static_cast<size_t>(shard.count));
  if (seen.size() != shard.count) label->fail("the other reports are of " + std::to_string(seen.size()) + " shards");
  if (seen[static_cast<size_t>(shard.index)]) label->fail("shard " + text + " is given twice");
  seen[static_cast<size_t>(shard.index)] = true;

  // Shards that saw different lists split them differently, and so may have skipped a replay between them.
  if (total) {
    const uint64_t count = json::read_unsigned(*total);
    if (merged.total_replays != 0 && merged.total_replays != count) {
      total->fail("another shard found " + std::to_string(merged.total_replays) + ": all must see the same files");
    }
    merged.total_replays = count;
  }
  json::read_list_size(*replays, SIZE_MAX);
  for (const json::Value row : *replays) merged.rows.push_back(read_row(row));
}

}  // namespace

std::string VerifyReport::json() const {
  json::Writer out;
  out.open('{').member("shard", shard.text()).member("total_replays", total_replays).key("replays").open('[');
  for (const auto& [file, verdict] : rows) {
    out.open('{').member("file", file);
    if (!detail::is_utf8(file)) out.member("file_bytes", detail::to_base64(detail::as_bytes(file)));
    out.member("status", name_of(verdict.status)).member("ticks", verdict.ticks);
    out.member("first_bad_tick", Setting<uint64_t>{verdict.first_bad_tick});
    if (!verdict.message.empty()) out.member("message", verdict.message);
    out.close('}');
  }
  return out.close(']').close('}').take() + '\n';
}

std::string VerifyReport::summary() const {
  std::array<size_t, status_names.size()> counts{};
  std::string text;
  for (const auto& [file, verdict] : rows) {
    ++counts.at(static_cast<size_t>(verdict.status));
    text += printable(file) + ": " + std::string(name_of(verdict.status));
    if (verdict.first_bad_tick) {
      text += " at tick " + std::to_string(*verdict.first_bad_tick);
    } else if (verdict.status == ReplayStatus::Ok || verdict.status == ReplayStatus::Incomplete) {
      text += ", " + std::to_string(verdict.ticks) + " ticks";
    }
    text += '\n';
  }
  if (shard.count > 1) {
    text += fmt::format("shard {} checked {} of {} replays", shard.text(), rows.size(), total_replays);
  } else if (rows.size() == 1) {
    return text;
  } else {
    text += std::to_string(rows.size()) + " replays";
  }
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] != 0) text += ", " + std::to_string(counts[i]) + " " + std::string(status_names[i]);
  }
  return text + '\n';
}

int exit_status_of(ReplayStatus status, bool require_complete) {
  if (status == ReplayStatus::Ok || (status == ReplayStatus::Incomplete && !require_complete)) return exit_ok;
  return status == ReplayStatus::Desync ? exit_differs : exit_bad_input;
}

int VerifyReport::exit_status(bool require_complete) const {
  int worst = exit_ok;
  for (const Row& row : rows) worst = std::max(worst, exit_status_of(row.verdict.status, require_complete));
  return worst;
}

VerifyReport merge_reports(const std::vector<std::string>& files) {
  VerifyReport merged;
  std::vector<bool> seen;
  for (const std::string& file : files) {
    const auto in = detail::open_input(file);
    detail::LineReader lines{*in, file};
    json::Document document{file};
    std::string line;
    if (!lines.next(line)) throw Error(ErrorCode::BadFile, file, "is empty");
    do {
      merge_one(document.parse(line, lines.place().line), merged, seen);
    } while (lines.next(line));
  }
  if (const auto missing = std::find(seen.begin(), seen.end(), false); missing != seen.end()) {
    const Shard shard{static_cast<uint64_t>(missing - seen.begin()), seen.size()};
    throw Error(ErrorCode::BadFile, "", "the report of shard " + shard.text() + " is missing");
  }
  merged.total_replays = merged.rows.size();
  std::stable_sort(merged.rows.begin(), merged.rows.end(),
                   [](const auto& a, const auto& b) { return a.file < b.file; });
  return merged;
}

}  // namespace fixstep::cli
