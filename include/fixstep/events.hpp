#pragma once

#include <cstdint>

#include "fixstep/body.hpp"
#include "fixstep/joint.hpp"

namespace fixstep {

enum class EventType : uint8_t { ContactBegin, ContactEnd, SensorEnter, SensorExit, BoundsExit, JointBreak };

/// One shape of one body. In an event, the body may have been removed since.
struct ShapeRef {
  BodyId body{};
  uint64_t key = 0;
  uint32_t shape = 0;  ///< Its place among the body's shapes.
  uint32_t tag = 0;
  bool operator==(const ShapeRef&) const = default;
};

struct Event {
  EventType type = EventType::ContactBegin;
  Fixed time{};  ///< Within the tick, from 0 to 1.
  ShapeRef a{};  ///< The sensor, the ejected body, or else the older body.
  ShapeRef b{};
  JointId joint{};        ///< For JointBreak.
  Vec2 point{};           ///< For ContactBegin and BoundsExit.
  Vec2 normal{};          ///< For ContactBegin: from `a` to `b`.
  Fixed closing_speed{};  ///< For ContactBegin: along the normal, just before.
  Fixed impulse{};        ///< For ContactBegin. It saturates for heavy, fast bodies; the closing speed does not.
  bool operator==(const Event&) const = default;
};

}  // namespace fixstep
