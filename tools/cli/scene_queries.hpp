#pragma once

#include <chrono>

#include "cli/report.hpp"
#include "io/scene/scene_contents.hpp"

namespace fixstep::cli {

/// Writes the list of answers, and returns the time spent on the queries alone.
std::chrono::nanoseconds answer_queries(Writer& out, const World& world,
                                        const std::vector<detail::SceneQuery>& queries);

}  // namespace fixstep::cli
