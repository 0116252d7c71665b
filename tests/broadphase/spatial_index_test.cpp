#include "fixstep/spatial_index.hpp"

#include <map>

#include "support/shape_oracle.hpp"

namespace fixstep {
namespace {

using oracle::point;
using Keys = std::vector<uint64_t>;
using Pairs = std::vector<std::pair<uint64_t, uint64_t>>;

oracle::Figure figure_of(const Aabb& box) {
  return {{{point(box.min), point({box.max.x, box.min.y}), point(box.max), point({box.min.x, box.max.y})}}};
}

class SpatialIndexTest : public testing::Test {
 protected:
  void edit() {
    const uint64_t key = uint64_t{dice_.below(300)} << 50;
    if (dice_.below(4) == 0) {
      EXPECT_EQ(index_.remove(key), boxes_.erase(key) == 1);
      return;
    }
    const Vec2 low = dice_.place(40);
    boxes_[key] = {low, low + Vec2{dice_.size(), dice_.size()} * (dice_.below(20) == 0 ? 15 : 1)};
    index_.set(key, boxes_[key]);
    EXPECT_EQ(index_.find(key), boxes_[key]);
  }

  template <class Wanted>
  Keys keys_where(Wanted wanted) const {
    Keys keys;
    for (const auto& [key, box] : boxes_) {
      if (wanted(box)) keys.push_back(key);
    }
    return keys;
  }

  oracle::Dice dice_;
  SpatialIndex index_;
  std::map<uint64_t, Aabb> boxes_;
};

TEST_F(SpatialIndexTest, AnswersAsBruteForceDoes) {
  Keys got;
  for (int round = 0; round < 30; ++round) {
    for (int i = 0; i < 50; ++i) edit();
    EXPECT_EQ(index_.size(), boxes_.size());
    const Vec2 at = dice_.place(40);
    const Aabb area{at, at + Vec2{9, 7}};
    index_.query(area, got);
    EXPECT_EQ(got, keys_where([&](const Aabb& box) { return box.overlaps(area); }));
    index_.query_radius(at, 8, got);
    EXPECT_EQ(got, keys_where([&](const Aabb& box) {
                return oracle::distance(figure_of(box), oracle::dot_at(point(at))) <= 8;
              }));
    const Vec2 to = dice_.place(60);
    const oracle::Figure segment{{{point(at), point(to)}}};
    index_.query_ray({at, to}, got);
    EXPECT_EQ(got, keys_where([&](const Aabb& box) { return oracle::distance(figure_of(box), segment) <= 0; }));
  }
  Pairs expected;
  for (const auto& [key, own] : boxes_) {
    for (const uint64_t other : keys_where([&own = own](const Aabb& box) { return box.overlaps(own); })) {
      if (key < other) expected.emplace_back(key, other);
    }
  }
  Pairs pairs;
  index_.pairs(pairs);
  EXPECT_EQ(pairs, expected);
  EXPECT_GT(pairs.size(), 20U);
}

TEST_F(SpatialIndexTest, IsAValue) {
  for (int i = 0; i < 100; ++i) edit();
  SpatialIndex copy = index_;
  index_.clear();
  EXPECT_EQ(index_.size(), 0U);
  EXPECT_FALSE(index_.find(boxes_.begin()->first));
  index_ = std::move(copy);
  Keys got;
  index_.query_radius({}, Fixed::max(), got);
  EXPECT_EQ(got, keys_where([](const Aabb&) { return true; }));
}

TEST_F(SpatialIndexTest, CountsEdgesAndRefusesBadBoxes) {
  index_.set(7, {{0, 0}, {1, 1}});
  oracle::expect_error(ErrorCode::InvalidValue, "box", [&] { index_.set(7, {{1, 0}, {0, 1}}); });
  oracle::expect_error(ErrorCode::OutOfRange, "box.max", [&] { index_.set(7, {{0, 0}, {Fixed::max(), 1}}); });
  Keys got;
  oracle::expect_error(ErrorCode::OutOfRange, "radius", [&] { index_.query_radius({}, -1, got); });
  index_.query_ray({{0, 2}, {2, 0}}, got);
  EXPECT_EQ(got, Keys{7});
  index_.query_radius({4, 5}, 5, got);
  EXPECT_EQ(got, Keys{7});
  index_.query_ray({{1, 1}, {1, 1}}, got);
  EXPECT_EQ(got, Keys{});
}

}  // namespace
}  // namespace fixstep
