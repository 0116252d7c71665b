#pragma once

#include "properties/script.hpp"

namespace fixstep::test {

/// A room that a dynamic body named "partition" cuts in two. Each half holds chains of jointed links, loose bodies and
/// small fast missiles, with masses up to 300 to 1. All start apart, with every joint closed, and nothing does work.
/// The seed chooses the unit of length, the tick rate and the substeps from those that games use.
Script mechanism(uint64_t seed, uint32_t ticks);

/// The length of its links.
Fixed unit_of(const Script& script);

}  // namespace fixstep::test
