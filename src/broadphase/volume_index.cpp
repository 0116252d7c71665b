#include "broadphase/volume_index.hpp"

namespace fixstep::detail {

VolumeIndex::Pose VolumeIndex::pose_of(const Bodies& bodies, uint32_t slot) {
  return {bodies.center[slot], bodies.angle[slot], bodies.elevation[slot], bodies.tilt[slot]};
}

space::Frame VolumeIndex::frame_of(const Bodies& bodies, uint32_t slot) {
  const Vec origin = bodies.origin(slot);
  const space::Frame upright = space::Frame::of({origin.x, origin.y, bodies.elevation[slot].raw()},
                                                space::about_vertical(rotation_of(bodies.angle[slot].raw())));
  const Quaternion tilt = bodies.tilt[slot];
  return tilt == Quaternion{} ? upright : upright * space::Frame::of({}, space::matrix_of(tilt));
}

VolumeIndex::Entry* VolumeIndex::find(uint32_t slot) {
  return slot < links_.size() && links_[slot] != none ? &entries_[links_[slot] % 2][links_[slot] / 2] : nullptr;
}

void VolumeIndex::update(const Bodies& bodies, uint32_t slot) {
  const bool enabled = slot < bodies.slots() && bodies.has(slot, body_flag::enabled);
  const BodyVolumes* volumes = enabled ? bodies.archetype_of(slot).volumes.get() : nullptr;
  if (Entry* entry = find(slot)) {
    if (entry->volumes.get() == volumes && entry->identity == bodies.identity[slot]) return move(bodies, *entry);
    remove(slot);
  }
  if (volumes != nullptr) add(bodies, slot);
}

void VolumeIndex::update_moving(const Bodies& bodies) {
  // Backward, since a removal fills its place with the last entry.
  std::vector<Entry>& moving = entries_[1];
  for (size_t place = moving.size(); place-- > 0;) update(bodies, moving[place].slot);
}

void VolumeIndex::update_all(const Bodies& bodies) {
  const auto slots = std::max(bodies.slots(), static_cast<uint32_t>(links_.size()));
  for (uint32_t slot = 0; slot < slots; ++slot) update(bodies, slot);
}

void VolumeIndex::refresh() {
  for (Part& part : parts_) part.boxes.refresh();
}

void VolumeIndex::add(const Bodies& bodies, uint32_t slot) {
  const Archetype& archetype = bodies.archetype_of(slot);
  const uint32_t moving = archetype.motion_type != MotionType::Static ? 1 : 0;
  Entry entry{slot, bodies.identity[slot], archetype.volumes, pose_of(bodies, slot)};
  Part& part = parts_[moving];
  const space::Frame body = frame_of(bodies, slot);
  for (const BodyVolumes::Child& child : entry.volumes->children) {
    const ShapeRef ref{bodies.id(slot), bodies.key[slot], static_cast<uint32_t>(entry.handles.size()), child.tag};
    const PlacedVolume volume{
        slot, child.category, archetype.traits.scope, child.sensor, body * child.frame, child.prepared.solid, ref};
    const uint32_t handle = part.boxes.add(bounds_of(volume.solid, volume.frame));
    if (handle == part.volumes.size()) part.volumes.emplace_back();
    part.volumes[handle] = volume;
    entry.handles.push_back(handle);
  }
  if (slot >= links_.size()) links_.resize(slot + 1, none);
  links_[slot] = 2 * static_cast<uint32_t>(entries_[moving].size()) + moving;
  entries_[moving].push_back(std::move(entry));
}

void VolumeIndex::move(const Bodies& bodies, Entry& entry) {
  const Pose pose = pose_of(bodies, entry.slot);
  if (pose == entry.pose) return;
  entry.pose = pose;
  Part& part = parts_[links_[entry.slot] % 2];
  const space::Frame body = frame_of(bodies, entry.slot);
  for (size_t number = 0; number < entry.handles.size(); ++number) {
    PlacedVolume& volume = part.volumes[entry.handles[number]];
    volume.frame = body * entry.volumes->children[number].frame;
    part.boxes.move(entry.handles[number], bounds_of(volume.solid, volume.frame));
  }
}

void VolumeIndex::remove(uint32_t slot) {
  const uint32_t link = links_[slot];
  std::vector<Entry>& entries = entries_[link % 2];
  for (const uint32_t handle : entries[link / 2].handles) parts_[link % 2].boxes.remove(handle);
  std::swap(entries[link / 2], entries.back());
  links_[entries[link / 2].slot] = link;
  links_[slot] = none;
  entries.pop_back();
}

}  // namespace fixstep::detail
