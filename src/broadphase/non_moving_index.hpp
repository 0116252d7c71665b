#pragma once

#include <vector>

#include "base/assert.hpp"
#include "broadphase/box_index.hpp"
#include "state/bodies/bodies.hpp"

namespace fixstep::detail {

/// The boxes of the convex children of static and sleeping bodies. It is kept from tick to tick.
class NonMovingIndex {
 public:
  static Aabb box_of(const Bodies& bodies, uint32_t slot, const ConvexChild& child) {
    return bounding_box(child.hull, bodies.pose(slot), child.pad);
  }

  void add(const Bodies& bodies, uint32_t slot) {
    ++edits_;
    if (slot >= first_entry_.size()) first_entry_.resize(slot + 1, none);
    FIXSTEP_ASSERT(first_entry_[slot] == none);
    for (const ConvexChild& child : bodies.archetype_of(slot).children) {
      const uint32_t entry = boxes_.insert(box_of(bodies, slot, child), uint64_t{slot} << 32 | child.index);
      if (entry >= next_entry_.size()) next_entry_.resize(entry + 1);
      next_entry_[entry] = first_entry_[slot];
      first_entry_[slot] = entry;
    }
  }

  /// Does nothing if the body is not in it.
  void remove(uint32_t slot) {
    ++edits_;
    for_each_entry(slot, [this](uint32_t entry) { boxes_.remove(entry); });
    if (slot < first_entry_.size()) first_entry_[slot] = none;
  }

  template <class Visit>
  void for_each_entry(uint32_t slot, Visit visit) const {
    if (slot >= first_entry_.size()) return;
    for (uint32_t entry = first_entry_[slot]; entry != none; entry = next_entry_[entry]) visit(entry);
  }

  /// Calls `visit(slot, child)` for each child whose box overlaps.
  template <class Visit>
  void for_each_near(const Bodies& bodies, const Aabb& box, Visit visit) const {
    boxes_.query(box, [&](uint32_t entry) {
      visit(slot_of(entry), child_of(bodies, entry));
      return true;
    });
  }

  [[nodiscard]] const BoxIndex& boxes() const { return boxes_; }
  /// Changes whenever the boxes do.
  [[nodiscard]] uint64_t edits() const { return edits_; }
  [[nodiscard]] uint32_t slot_of(uint32_t entry) const { return static_cast<uint32_t>(boxes_.payload(entry) >> 32); }
  [[nodiscard]] const ConvexChild& child_of(const Bodies& bodies, uint32_t entry) const {
    return bodies.hot_data()[slot_of(entry)].children[static_cast<uint32_t>(boxes_.payload(entry))];
  }

 private:
  BoxIndex boxes_;
  std::vector<uint32_t> first_entry_;
  std::vector<uint32_t> next_entry_;
  uint64_t edits_ = 0;
};

}  // namespace fixstep::detail
