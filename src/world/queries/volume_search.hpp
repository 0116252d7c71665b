#pragma once

#include "broadphase/volume_index.hpp"
#include "world/engine.hpp"
#include "world/queries/search.hpp"

namespace fixstep::detail {

/// A volume and where it is met, in its own frame.
struct VolumeContact {
  const PlacedVolume* volume = nullptr;
  space::Contact3 contact;

  /// Along the path. Every overlap is at its start.
  [[nodiscard]] int64_t distance() const { return std::max<int64_t>(contact.distance, 0); }
};

/// One 3D query: finds the volumes that its filter accepts, and orders their contacts. A `cast(volume, limit)` gives
/// the contact with one volume.
class VolumeSearch {
 public:
  VolumeSearch(const World& world, const QueryFilter& filter, ChildFilter::Sensors usual)
      : filter_(engine_of(world), filter, usual), index_(engine_of(world).volume_cache.index(filter_.bodies())) {}

  /// Calls `bool take(found)` for the contacts along a sweep until it returns false. It may lower `limit`.
  template <class Cast, class Take>
  void along(const space::BoxSweep& sweep, const int64_t& limit, Cast cast, Take take) const {
    index_.trace(sweep, limit, [&](const PlacedVolume& volume, const space::Bounds3& box) {
      if (!filter_.passes(volume.slot, volume.category, volume.sensor, volume.scope) || !filter_.accepts(volume.ref))
        return true;
      const std::optional<space::Contact3> contact = cast(volume, limit);
      return !contact || !sweep.meets(box, contact->distance) || take(VolumeContact{&volume, *contact});
    });
  }

  /// The nearest contact. Those within rounding of it are tied, and the oldest of them wins.
  template <class Cast>
  [[nodiscard]] std::optional<VolumeContact> first(const space::BoxSweep& sweep, Cast cast) const {
    std::optional<VolumeContact> nearest;
    std::vector<VolumeContact> tied;
    int64_t limit = sweep.path.reach();
    along(sweep, limit, cast, [&](VolumeContact found) {
      if (!nearest) {
        nearest = found;
      } else {
        if (found.distance() < nearest->distance()) std::swap(found, *nearest);
        if (are_tied(*nearest, found)) tied.push_back(found);
      }
      limit = std::min(limit, nearest->distance() + 4 * touch_slack);
      return true;
    });
    if (!nearest) return {};
    VolumeContact oldest = *nearest;
    for (const VolumeContact& found : tied) {
      if (are_tied(*nearest, found) && is_older(found, oldest)) oldest = found;
    }
    return oldest;
  }

  /// Every contact, in the order in which `first` would give them.
  template <class Cast>
  [[nodiscard]] std::vector<VolumeContact> all(const space::BoxSweep& sweep, Cast cast) const {
    std::vector<VolumeContact> contacts;
    along(sweep, sweep.path.reach(), cast, [&](const VolumeContact& found) {
      contacts.push_back(found);
      return true;
    });
    sort_items(contacts, [](const VolumeContact& a, const VolumeContact& b) { return a.distance() < b.distance(); });
    for (auto start = contacts.begin(); start != contacts.end();) {
      const auto end = std::find_if(start, contacts.end(), [&](const auto& found) { return !are_tied(*start, found); });
      sort_items(std::span{start, end}, [&](const VolumeContact& a, const VolumeContact& b) { return is_older(a, b); });
      start = end;
    }
    return contacts;
  }

 private:
  static bool are_tied(const VolumeContact& nearer, const VolumeContact& farther) {
    return farther.distance() <= nearer.distance() + touch_slack;
  }
  [[nodiscard]] bool is_older(const VolumeContact& a, const VolumeContact& b) const {
    const std::vector<uint64_t>& serial = filter_.bodies().serial;
    return std::pair{serial[a.volume->slot], a.volume->ref.shape} <
           std::pair{serial[b.volume->slot], b.volume->ref.shape};
  }

  ChildFilter filter_;
  const VolumeIndex& index_;
};

}  // namespace fixstep::detail
