#include <algorithm>

#include "cli/files.hpp"
#include "cli/report.hpp"
#include "cli/subcommand.hpp"
#include "fixstep/replay.hpp"
#include "io/diff/difference_owner.hpp"

namespace fixstep::cli {
namespace {

struct DiffOptions {
  std::string a;
  std::string b;
  bool json = false;

  void declare(Arguments& arguments) {
    arguments.text("a", "FILE", a, "A replay or a snapshot");
    arguments.text("b", "FILE", b, "Another of the same kind");
    arguments.flag("--json", json, "Print the result as JSON");
  }
};

std::optional<ReplayDifference> compare_snapshots(const DiffOptions& options) {
  const World a = read_snapshot(options.a).world;
  const World b = read_snapshot(options.b).world;
  std::optional<Difference> state = first_difference(a, b);
  if (!state) return {};
  const char* reason = a.tick() == b.tick() ? "the states differ" : "the snapshots are of different ticks";
  return ReplayDifference{std::min(a.tick(), b.tick()), reason, std::move(state)};
}

std::optional<ReplayDifference> compare(const DiffOptions& options) {
  const FileKind a = kind_of(options.a);
  const FileKind b = kind_of(options.b);
  if (a == FileKind::Scene || b == FileKind::Scene) {
    throw Error(ErrorCode::BadFile, a == FileKind::Scene ? options.a : options.b, "is neither a replay nor a snapshot");
  }
  if (a != b) {
    throw Error(
        ErrorCode::InvalidValue, "",
        "one of " + options.a + " and " + options.b +
            " is a replay and the other a snapshot; `fixstep inspect REPLAY --tick N --save FILE` makes a snapshot");
  }
  if (a == FileKind::Snapshot) return compare_snapshots(options);
  return first_difference(ReplayReader{options.a}, ReplayReader{options.b});
}

void write_json_or_null(Writer& out, std::string_view key, const std::string& json) {
  out.key(key).raw(json.empty() ? "null" : json);
}

void write_difference(Writer& out, const ReplayDifference& found) {
  const Difference state = found.state.value_or(Difference{});
  out.member("tick", found.tick);
  write_name(out.key("body"), state.body ? state.name : "");
  if (state.body) out.member("id", state.body);
  if (state.key != 0) out.member("key", state.key);
  if (!state.body && !state.name.empty()) out.member(detail::owner_kind(state), state.name);
  write_name(out.key("field"), state.field);
  write_json_or_null(out, "value_a", state.value_a);
  write_json_or_null(out, "value_b", state.value_b);
  write_json_or_null(out, "command", found.command_b.empty() ? found.command_a : found.command_b);
  write_json_or_null(out, "command_a", found.command_a);
  write_json_or_null(out, "command_b", found.command_b);
  out.member("reason", found.reason);
}

int diff(const DiffOptions& options) {
  const std::optional<ReplayDifference> found = compare(options);
  Writer out;
  out.open('{').member("same", !found);
  if (found) write_difference(out, *found);
  print_report(out.close('}').take(), options.json);
  return found ? exit_differs : exit_ok;
}

const Subcommand diff_command{"diff", "Name the first difference between two replays or two snapshots", diff};

}  // namespace
}  // namespace fixstep::cli
