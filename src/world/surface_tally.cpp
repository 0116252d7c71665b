#include "world/surface_tally.hpp"

#include <algorithm>

#include "geometry3d/surface_facts.hpp"

namespace fixstep::detail {
std::span<const Volume> volumes_given_by(const Command& command) {
  if (const auto* add = std::get_if<AddBody>(&command)) return volumes_of(add->body);
  if (const auto* set = std::get_if<SetBody>(&command)) return volumes_of(set->value);
  if (const auto* set = std::get_if<SetWorld>(&command)) return volumes_of(set->value.defaults);
  return {};
}

std::span<const Volume> volumes_of(const BodyDef& body) {
  return body.volumes ? std::span{*body.volumes} : std::span<const Volume>{};
}

void SurfaceTally::admit(const State& state, const Command& command) {
  const std::span<const Volume> volumes = volumes_given_by(command);
  if (volumes.empty()) return;
  const auto* set = std::get_if<SetBody>(&command);
  admit(state, volumes, set != nullptr && state.bodies.contains(set->body) ? set->body.index : none);
}

void SurfaceTally::admit(const State& state, std::span<const Volume> volumes, uint32_t replaced) {
  const auto is_surface = [](const Volume& volume) { return SurfaceFacts::of(volume.geometry).numbers != 0; };
  if (std::none_of(volumes.begin(), volumes.end(), is_surface)) return;
  count(volumes);
  if (complete_ && numbers_ <= limits::surface_numbers) return;

  count_anew(state, replaced);
  count(volumes);
  const uint64_t needed = numbers_;
  // The command may yet be refused, and then the body keeps them.
  if (replaced != none) count(state.bodies.archetype_of(replaced).traits.volumes);
  complete_ = true;
  if (needed <= limits::surface_numbers) return;
  throw Error(ErrorCode::LimitExceeded, "volumes",
              "the world's meshes and heightmaps would hold " + std::to_string(needed) +
                  " numbers, past the limit of " + std::to_string(limits::surface_numbers));
}

uint64_t SurfaceTally::numbers_in(const State& state) {
  SurfaceTally tally;
  tally.count_anew(state, none);
  return tally.numbers_;
}

void SurfaceTally::count(std::span<const Volume> volumes) {
  for (const Volume& volume : volumes) {
    const SurfaceFacts facts = SurfaceFacts::of(volume.geometry);
    if (counted_.emplace(reinterpret_cast<uintptr_t>(facts.identity), facts.numbers).second) numbers_ += facts.numbers;
  }
}

void SurfaceTally::count_anew(const State& state, uint32_t except) {
  *this = {};
  const Bodies& bodies = state.bodies;
  for (uint32_t slot = 0; slot < bodies.slots(); ++slot) {
    if (slot != except && bodies.archetype[slot] != none) count(bodies.archetype_of(slot).traits.volumes);
  }
  for (const ScheduledCommand& scheduled : state.scheduled) count(volumes_given_by(scheduled.command));
  count(volumes_of(state.settings.defaults));
}

}  // namespace fixstep::detail
