#include "cli/report_profile.hpp"

#include <spdlog/fmt/fmt.h>

#include "state/fields/results.hpp"

namespace fixstep::cli {
namespace {

using detail::for_each_field;

void write_profile_fields(Writer& out, const StepProfile& profile) {
  for_each_field<StepProfile>([&](const auto& field) { out.member(field.name, profile.*field.member); });
}

std::string milliseconds_text(uint64_t nanoseconds) {
  return fmt::format("{}.{:03} ms", nanoseconds / 1'000'000, nanoseconds / 1'000 % 1'000);
}

}  // namespace

void ProfileReport::add(const World& world) {
  const StepProfile step = world.profile();
  for_each_field<StepProfile>([&](const auto& field) { sum_.*field.member += step.*field.member; });
  if (step.total_ns < slowest_.total_ns) return;
  slowest_ = step;
  slowest_tick_ = world.tick();
}

void ProfileReport::write(Writer& out, bool as_json) const {
  if (as_json) {
    write_profile_fields(out.key("profile").open('{'), sum_);
    write_profile_fields(out.close('}').key("slowest_tick").open('{').member("tick", slowest_tick_), slowest_);
    out.close('}');
    return;
  }
  const auto row = [&](std::string_view name, const auto& all, const auto& share, const auto& slowest) {
    out.value(fmt::format("{:<22}{:>14}{:>6}{:>24}", name, all, share, slowest));
  };
  out.key("profile").open('[');
  row("", "all ticks", "", fmt::format("slowest tick ({})", slowest_tick_));
  for_each_field<StepProfile>([&](const auto& field) {
    const uint64_t all = sum_.*field.member;
    if (!field.name.ends_with("_ns")) return row(field.name, all, "", slowest_.*field.member);
    row(field.name.substr(0, field.name.size() - 3), milliseconds_text(all),
        fmt::format("{}%", 100 * all / std::max<uint64_t>(sum_.total_ns, 1)),
        milliseconds_text(slowest_.*field.member));
  });
  out.close(']');
}

}  // namespace fixstep::cli
