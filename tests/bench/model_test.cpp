#include "bench/model.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

namespace fixstep::bench {
namespace {

int64_t count_facing(const std::vector<ChainFace>& faces, Point point) {
  return std::count_if(faces.begin(), faces.end(),
                       [&](const ChainFace& face) { return cross(face.to - face.from, point - face.from) < 0; });
}

TEST(BenchChain, LoopFacesTheSidesThatBodiesStartOn) {
  // The owner's turn and position put the middle of the square at (10, 3).
  const ModelBody owner{Mobility::Static, {{10, 0}, std::numbers::pi / 2}};
  const ModelBody inside{.start = {{10, 3}}};
  const ModelBody outside{.start = {{3, 0}}};
  ModelChain square{{{2, -1}, {4, -1}, {4, 1}, {2, 1}}, true};
  for (int winding = 0; winding < 2; ++winding) {
    const auto expect = [&](const std::vector<ModelBody>& bodies, size_t count, int64_t inward) {
      const auto faces = faces_of({.bodies = bodies}, owner, square);
      EXPECT_EQ(faces.size(), count);
      EXPECT_EQ(count_facing(faces, {3, 0}), inward);
    };
    expect({owner, inside}, 4, 4);
    expect({owner, outside}, 4, 0);
    expect({owner, inside, outside}, 8, 4);
    std::reverse(square.points.begin(), square.points.end());
  }
}

TEST(BenchChain, OpenChainFacesBothWaysAndKnowsItsNeighbors) {
  const auto faces = faces_of({}, {}, {{{0, 0}, {1, 0}, {2, 0}, {3, 0}}});
  ASSERT_EQ(faces.size(), 6u);
  EXPECT_EQ(count_facing(faces, {1, 5}), 3);
  EXPECT_EQ(count_facing(faces, {1, -5}), 3);
  EXPECT_EQ(faces[1].before.x, 0);
  EXPECT_EQ(faces[1].after.x, 3);
}

}  // namespace
}  // namespace fixstep::bench
