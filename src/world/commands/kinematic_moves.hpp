#pragma once

#include "world/engine.hpp"

// MoveTo. Between steps, a body that has a move holds the velocities of its next step. They are worked out again from
// what is left of the way after each step, so rounding never adds up.
namespace fixstep::detail {

void start_move(Engine& engine, const MoveTo& command);

/// `change_body` for a body that has a move. A change to its motion, pose or type ends the move.
void change_moving_body(Engine& engine, BodyId body, BodyDef changes);

/// Call it when the length of a tick has changed.
void steer_moves(Engine& engine);

/// Call it after each step: it stops the bodies that have arrived, and steers the rest.
void advance_moves(Engine& engine);

}  // namespace fixstep::detail
