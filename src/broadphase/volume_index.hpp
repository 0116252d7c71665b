#pragma once

#include "broadphase/box_forest.hpp"
#include "state/bodies/bodies.hpp"
#include "state/bodies/body_volumes.hpp"

namespace fixstep::detail {

/// A volume of an enabled body, where it is now.
struct PlacedVolume {
  uint32_t slot = 0;
  uint32_t category = 0;
  uint32_t scope = 0;
  bool sensor = false;
  space::Frame frame;
  space::Solid solid;
  ShapeRef ref;
};

/// The volumes of a world: one index for those of static bodies, and one for the rest. It knows what it last saw of
/// each body, so a step or a restore costs it only the volumes that have changed.
class VolumeIndex {
 public:
  /// These take in changes. Searches need a `refresh` after them.
  void update(const Bodies& bodies, uint32_t slot);
  void update_moving(const Bodies& bodies);
  void update_all(const Bodies& bodies);
  void refresh();

  /// Calls `bool visit(volume, box)` as BoxTree::trace does.
  template <class Visit>
  void trace(const space::BoxSweep& sweep, const int64_t& limit, Visit visit) const {
    for (const Part& part : parts_) {
      const auto visit_handle = [&](uint32_t handle) { return visit(part.volumes[handle], part.boxes.box(handle)); };
      if (!part.boxes.trace(sweep, limit, visit_handle)) return;
    }
  }

 private:
  struct Part {
    BoxForest boxes;
    std::vector<PlacedVolume> volumes;  ///< By handle.
  };

  struct Pose {
    Vec2 center;
    Fixed angle;
    Fixed elevation;
    Quaternion tilt;
    bool operator==(const Pose&) const = default;
  };

  /// A body as it is indexed.
  struct Entry {
    uint32_t slot = 0;
    uint64_t identity = 0;
    std::shared_ptr<const BodyVolumes> volumes;  ///< Shared, since a restore may drop the archetype first.
    Pose pose;
    std::vector<uint32_t> handles;
  };

  static Pose pose_of(const Bodies& bodies, uint32_t slot);
  static space::Frame frame_of(const Bodies& bodies, uint32_t slot);
  void add(const Bodies& bodies, uint32_t slot);
  void move(const Bodies& bodies, Entry& entry);
  void remove(uint32_t slot);
  Entry* find(uint32_t slot);

  std::array<Part, 2> parts_;  ///< These two have the static bodies at 0, and the rest at 1.
  std::array<std::vector<Entry>, 2> entries_;
  std::vector<uint32_t> links_;  ///< By slot: twice its place in `entries_`, plus that 0 or 1; or `none`.
};

}  // namespace fixstep::detail
