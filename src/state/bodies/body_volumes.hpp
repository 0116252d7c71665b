#pragma once

#include "geometry3d/solid.hpp"
#include "state/bodies/archetype.hpp"

namespace fixstep::detail {

/// An archetype's volumes, made ready for queries.
struct BodyVolumes {
  struct Child {
    space::PreparedSolid prepared;
    space::Frame frame;  ///< Of the solid, in the body's frame.
    uint32_t category;
    uint32_t tag;
    bool sensor;
  };

  explicit BodyVolumes(const Traits& traits) {
    children.reserve(traits.volumes.size());
    for (const Volume& volume : traits.volumes) {
      space::PreparedSolid prepared(volume.geometry, space::HullData::Faces::Built);
      const space::Frame frame = space::Frame::of(space::raw(volume.offset), space::matrix_of(volume.rotation)) *
                                 space::Frame{prepared.center};
      children.push_back({std::move(prepared), frame, volume.category.value_or(traits.category), volume.tag,
                          volume.sensor.value_or(traits.sensor || traits.pocket || traits.zone)});
    }
  }

  std::vector<Child> children;
};

}  // namespace fixstep::detail
