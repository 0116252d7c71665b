#pragma once

// All of fixstep::core. Files and lockstep, which are libraries of their own, have their own headers.
#include "fixstep/checkpoint.hpp"
#include "fixstep/debug_draw.hpp"
#include "fixstep/decimal.hpp"
#include "fixstep/fix16.hpp"
#include "fixstep/geometry.hpp"
#include "fixstep/interpolation.hpp"
#include "fixstep/particles.hpp"
#include "fixstep/queries.hpp"
#include "fixstep/random.hpp"
#include "fixstep/shots.hpp"
#include "fixstep/spatial_index.hpp"
#include "fixstep/subscriptions.hpp"
#include "fixstep/tick.hpp"
#include "fixstep/worker.hpp"
#include "fixstep/world.hpp"
