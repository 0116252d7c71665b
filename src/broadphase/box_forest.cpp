#include "broadphase/box_forest.hpp"

#include <utility>

namespace fixstep::detail {

uint32_t BoxForest::add(const space::Bounds3& box) {
  if (free_.empty()) {
    free_.push_back(static_cast<uint32_t>(boxes_.size()));
    boxes_.emplace_back();
    seats_.emplace_back();
  }
  const uint32_t handle = free_.back();
  free_.pop_back();
  boxes_[handle] = box;
  seats_[handle] = {static_cast<uint32_t>(layers_.size()), static_cast<uint32_t>(added_.size())};
  added_.push_back(handle);
  return handle;
}

void BoxForest::move(uint32_t handle, const space::Bounds3& box) {
  boxes_[handle] = box;
  const Seat seat = seats_[handle];
  if (seat.layer == layers_.size()) return;
  Layer& layer = layers_[seat.layer];
  if (layer.worn) return;
  if (layer.tree.move(seat.place, box)) {
    layer.worn = layer.tree.worn();
    return;
  }
  // The handle that was just freed is the next to be taken.
  remove(handle);
  add(box);
}

void BoxForest::remove(uint32_t handle) {
  free_.push_back(handle);
  const Seat seat = seats_[handle];
  if (seat.layer == layers_.size()) {
    added_[seat.place] = removed;
    return;
  }
  Layer& layer = layers_[seat.layer];
  layer.handles[seat.place] = removed;
  layer.worn = 2 * --layer.live <= layer.handles.size() || layer.worn;
}

void BoxForest::refresh() {
  std::erase(added_, removed);
  if (!added_.empty()) {
    const size_t count = added_.size();
    layers_.push_back({{}, std::exchange(added_, {}), count, true});
  }
  // The layers that are too near in size to those after them become one.
  size_t later = 0;
  size_t first_merged = layers_.size();
  for (size_t number = layers_.size(); number-- > 0;) {
    if (layers_[number].live <= 4 * later) first_merged = number;
    later += layers_[number].live;
  }
  while (layers_.size() > first_merged + 1) {
    Layer& merged = layers_[first_merged];
    merged.handles.insert(merged.handles.end(), layers_.back().handles.begin(), layers_.back().handles.end());
    merged.live += layers_.back().live;
    merged.worn = true;
    layers_.pop_back();
  }
  if (!layers_.empty() && layers_.back().live == 0) layers_.pop_back();
  for (uint32_t number = 0; number < layers_.size(); ++number) {
    if (layers_[number].worn) build(number);
  }
}

void BoxForest::build(uint32_t number) {
  Layer& layer = layers_[number];
  std::erase(layer.handles, removed);
  std::vector<space::Bounds3> boxes;
  boxes.reserve(layer.handles.size());
  for (const uint32_t handle : layer.handles) boxes.push_back(boxes_[handle]);
  std::vector<uint32_t> order;
  layer.tree = space::BoxTree(boxes, space::BoxTree::Items::Movable, order);
  for (uint32_t place = 0; place < order.size(); ++place) {
    order[place] = layer.handles[order[place]];
    seats_[order[place]] = {number, place};
  }
  layer.handles = std::move(order);
  layer.worn = false;
}

}  // namespace fixstep::detail
