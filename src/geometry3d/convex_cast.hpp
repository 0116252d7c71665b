#pragma once

#include "geometry3d/convex.hpp"

namespace fixstep::detail::space {

/// The first contact of a probe whose origin follows a path, all in the target's frame. It may give up on one that is
/// farther along than `limit`. A path of no length finds only an overlap.
std::optional<Contact3> cast_probe(const Convex3& target, const Probe& probe, const Path& path, int64_t limit,
                                   Wanted wanted);

}  // namespace fixstep::detail::space
