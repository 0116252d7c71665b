#pragma once

#include "world/engine.hpp"

// Changes to joints between steps. Definitions come already validated; on Error nothing has changed.
namespace fixstep::detail {

/// The slot of a live joint. Throws Error for a stale handle.
uint32_t slot_of(const Joints& joints, JointId id);

JointId add_joint(Engine& engine, const JointDef& def);
void change_joint(Engine& engine, uint32_t slot, const JointDef& def);
void remove_joint(Engine& engine, uint32_t slot);
void remove_joints_of(Engine& engine, uint32_t body);

}  // namespace fixstep::detail
