#include "broadphase/box_index.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace fixstep::detail {
namespace {

constexpr int64_t range_end = int64_t{1} << 61;

/// An index beside a plain list of the same boxes.
class Twin {
 public:
  Twin(int spread_bits, int low_size_bits, int high_size_bits)
      : spread_bits_(spread_bits), low_size_bits_(low_size_bits), high_size_bits_(high_size_bits) {}

  void cluster() { clustered_ = true; }

  int64_t within(int bits) { return static_cast<int64_t>(random_() >> (63 - bits)) - (int64_t{1} << bits); }

  Aabb any_box() {
    const int bits = low_size_bits_ + static_cast<int>(random_() % (high_size_bits_ - low_size_bits_ + 1));
    Vec low{within(spread_bits_), within(spread_bits_)};
    if (clustered_ && random_() % 8 != 0) {
      const int64_t grain = int64_t{1} << spread_bits_;
      low = low / (grain / 2) * (grain / 2) + Vec{within(high_size_bits_ + 2), within(high_size_bits_ + 2)};
    }
    return {fixed(low), fixed(Vec{std::min(low.x + abs64(within(bits)), range_end),
                                  std::min(low.y + abs64(within(bits)), range_end)})};
  }

  Aabb box_between_two() {
    const Vec2 a = any_box().min;
    const Vec2 b = any_box().max;
    return {{min(a.x, b.x), min(a.y, b.y)}, {max(a.x, b.x), max(a.y, b.y)}};
  }

  void edit(int insert_percent) {
    if (boxes_.empty() || static_cast<int>(random_() % 100) < insert_percent) {
      const Aabb box = any_box();
      const uint32_t handle = index_.insert(box, box.min.x.raw());
      ASSERT_TRUE(boxes_.emplace(handle, box).second);
      ASSERT_EQ(index_.payload(handle), static_cast<uint64_t>(box.min.x.raw()));
      return;
    }
    const auto chosen = boxes_.lower_bound(static_cast<uint32_t>(random_() % (boxes_.rbegin()->first + 1)));
    if (random_() % 2 == 0) {
      chosen->second = any_box();
      index_.move(chosen->first, chosen->second);
    } else {
      index_.remove(chosen->first);
      boxes_.erase(chosen);
    }
  }

  void clear() {
    index_.clear();
    boxes_.clear();
  }

  void check_query(const Aabb& area) {
    std::vector<uint32_t> found;
    EXPECT_TRUE(index_.query(area, [&](uint32_t handle) { return found.push_back(handle), true; }));
    expect_all(found, [&](const Aabb& box) { return box.overlaps(area); });
  }

  void check_beam() {
    const int bits = std::min(spread_bits_, 59);
    const Vec motion{random_() % 8 == 0 ? 0 : within(bits), random_() % 8 == 0 ? 0 : within(bits)};
    const int64_t half = random_() % 2 == 0 ? 0 : abs64(within(bits - 4));
    const Vec through = clustered_ ? raw(any_box().min) : Vec{within(bits), within(bits)};
    const Beam beam(through - motion / 2, motion, {half, half});
    std::vector<uint32_t> found;
    EXPECT_TRUE(index_.trace(beam, [&](uint32_t handle) { return found.push_back(handle), true; }));
    expect_all(found,
               [&](const Aabb& box) { return beam.meets(beam.swizzle(raw(box.min)), beam.swizzle(raw(box.max))); });
  }

 private:
  template <class Wanted>
  void expect_all(std::vector<uint32_t> found, Wanted wanted) {
    std::vector<uint32_t> expected;
    for (const auto& [handle, box] : boxes_) {
      if (wanted(box)) expected.push_back(handle);
    }
    std::sort(found.begin(), found.end());
    EXPECT_EQ(found, expected);
    EXPECT_EQ(index_.size(), boxes_.size());
  }

  std::mt19937_64 random_{7};
  int spread_bits_;
  int low_size_bits_;
  int high_size_bits_;
  bool clustered_ = false;
  BoxIndex index_;
  std::map<uint32_t, Aabb> boxes_;
};

TEST(BoxIndex, FindsWhatBruteForceFinds) {
  const std::array<std::array<int, 3>, 10> scales{{{36, 32, 32},
                                                   {33, 32, 32},
                                                   {38, 22, 40},
                                                   {61, 22, 61},
                                                   {61, 58, 61},
                                                   {56, 30, 32},
                                                   {3, 0, 2},
                                                   {41, 32, 32},
                                                   {45, 31, 32},
                                                   {57, 30, 30}}};
  for (const auto& [spread, low, high] : scales) {
    Twin twin(spread, low, high);
    if (spread > 40 && spread < 60 && spread % 2 == 1) twin.cluster();
    for (const int insert_percent : {90, 33, 0, 100, -1, 70, -1, 40}) {
      if (insert_percent < 0) twin.clear();
      for (int edit = 0; edit < 600 && insert_percent >= 0; ++edit) {
        twin.edit(insert_percent);
        if (edit % 8 != 0) continue;
        twin.check_query(twin.any_box());
        twin.check_query(twin.box_between_two());
        if (spread > 4) twin.check_beam();
      }
      twin.check_query({{Fixed::min(), Fixed::min()}, {Fixed::max(), Fixed::max()}});
      twin.check_query({{Fixed::min(), 0}, {Fixed::max(), 0}});
      ASSERT_FALSE(HasFailure()) << spread << ' ' << insert_percent;
    }
  }
}

TEST(BoxIndex, CountsTouchingBoxesAndStopsWhenAsked) {
  BoxIndex index;
  for (int x = -20; x < 20; ++x) {
    for (int y = -20; y < 20; ++y) index.insert({{x, y}, {x + 1, y + 1}}, 0);
  }
  int visits = 0;
  EXPECT_TRUE(index.query({{0, 0}, {1, 1}}, [&](uint32_t) { return ++visits != 0; }));
  EXPECT_EQ(visits, 9);
  visits = 0;
  EXPECT_FALSE(index.query({{0, 0}, {1, 1}}, [&](uint32_t) { return ++visits < 4; }));
  EXPECT_EQ(visits, 4);
}

TEST(BoxIndex, ReusesHandles) {
  BoxIndex index;
  const Aabb box{{0, 0}, {1, 1}};
  EXPECT_EQ(index.insert(box, 5), 0U);
  EXPECT_EQ(index.insert(box, 6), 1U);
  index.remove(0);
  EXPECT_EQ(index.insert(box, 7), 0U);
  EXPECT_EQ(index.payload(0), 7U);
  index.clear();
  EXPECT_EQ(index.insert(box, 8), 0U);
}

}  // namespace
}  // namespace fixstep::detail
