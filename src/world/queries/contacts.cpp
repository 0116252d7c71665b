#include "fixstep/contacts.hpp"

#include <tuple>

#include "dynamics/surface.hpp"
#include "world/commands/body_edits.hpp"
#include "world/queries/search.hpp"

namespace fixstep {
namespace detail {
namespace {

struct PartContact {
  Proxy own;
  Proxy other;
  Manifold manifold;  ///< From the other.
};

std::vector<PartContact> touching_parts(const World& world, BodyId body) {
  const Tick& tick = engine_of(world).tick;
  const Bodies& bodies = tick.bodies;
  const uint32_t slot = slot_of(bodies, body);
  std::vector<PartContact> all;
  if (!bodies.has(slot, body_flag::enabled)) return all;
  const QueryFilter filter{.ignore = body};
  const PartSearch search{world, filter, PartSearch::Sensors::Skipped};
  for (const Part& part : bodies.kind(slot).parts) {
    const Proxy own{&part, slot};
    const int64_t reach = Tolerances{part.hull, part.hull}.margin();
    search.near(bounding_box(part.hull, bodies.pose(slot), reach), [&](const FoundPart& found) {
      const Proxy other{found.part, found.slot};
      const PairKey shapes = bodies.older(slot, other.slot) ? shapes_of(own, other) : shapes_of(other, own);
      if (tick.pairs.touches.find(shapes) == none) return;
      const Manifold manifold = surface_manifold(tick, other, bodies.pose(other.slot), own, bodies.pose(slot),
                                                 Tolerances{part.hull, other.part->hull}.margin());
      if (manifold.count != 0) all.push_back({own, other, manifold});
    });
  }
  return all;
}

/// Of one pair of shapes, keeps the nearest parts, and those as near that face another way.
std::vector<PartContact> distinct(std::vector<PartContact> all, const Bodies& bodies) {
  const auto rank = [&](const PartContact& contact) {
    return std::tuple{bodies.serial[contact.other.slot], shapes_of(contact.other, contact.own).items(),
                      contact.manifold.least_separation(), parts_of(contact.other, contact.own).items()};
  };
  std::sort(all.begin(), all.end(), [&](const PartContact& a, const PartContact& b) { return rank(a) < rank(b); });
  std::vector<PartContact> kept;
  for (const PartContact& contact : all) {
    const auto covers = [&](const PartContact& nearer) {
      const int64_t slop = Tolerances{contact.own.part->hull, contact.other.part->hull}.slop();
      return shapes_of(nearer.own, nearer.other) == shapes_of(contact.own, contact.other) &&
             (contact.manifold.least_separation() > slop ||
              dot(nearer.manifold.normal, contact.manifold.normal) > unit_one - (unit_one >> 20));
    };
    if (std::none_of(kept.rbegin(), kept.rend(), covers)) kept.push_back(contact);
  }
  return kept;
}

}  // namespace
}  // namespace detail

Found contacts_of(const World& world, BodyId body, std::span<BodyContact> out) {
  const detail::Bodies& bodies = detail::engine_of(world).state.bodies;
  return detail::deliver(
      detail::distinct(detail::touching_parts(world, body), bodies), out, [&](const detail::PartContact& contact) {
        const detail::Manifold& manifold = contact.manifold;
        const detail::Vec middle = (manifold.points[0].point + manifold.points[manifold.count - 1].point) / 2;
        return BodyContact{contact.own.part->shape, bodies.shape_ref(contact.other.slot, contact.other.part->shape),
                           fixed(bodies.pose(contact.other.slot).position + middle), fixed(manifold.normal)};
      });
}

}  // namespace fixstep
