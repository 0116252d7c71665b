#include "broadphase/broadphase.hpp"

#include "support/scenery.hpp"
#include "world/state.hpp"

namespace fixstep::test::pair_search {
namespace {

using namespace detail;

using SlotPairs = std::set<std::pair<uint32_t, uint32_t>>;

/// A broadphase over a world's circles, and the boxes that it was given.
class Trial {
 public:
  Trial(const World& world, bool simd, Setting<Fixed> cell_size)
      : bodies_(state_of(world).bodies), broadphase_(bodies_, non_moving_) {
    for (uint32_t slot = 0; slot < bodies_.slots(); ++slot) {
      boxes_.push_back(NonMovingIndex::box_of(bodies_, slot, bodies_.archetype_of(slot).children[0]));
      awake_.push_back(!bodies_.is_static_or_sleeping(slot));
      if (!awake_.back()) non_moving_.add(bodies_, slot);
    }
    do {
      broadphase_.begin({nullptr, simd}, cell_size, 1);
      for (const uint32_t slot : bodies_.awake)
        broadphase_.buffer(0).add(slot, bodies_.archetype_of(slot).children[0],
                                  broadphase_.lattice().coarse(boxes_[slot]));
    } while (!broadphase_.sort({nullptr, simd}));
    for (uint32_t begin = 0; begin < broadphase_.sorted_count(); begin += 37)
      broadphase_.find_awake_pairs(begin, std::min(begin + 37, broadphase_.sorted_count()), found_);
    broadphase_.find_non_moving_pairs(found_);
  }

  /// Wakes a sleeping body, or widens an awake one.
  void disturb(Random& random) {
    const auto slot = static_cast<uint32_t>(random.next_int(0, bodies_.slots() - 1));
    if (!awake_[slot]) {
      awake_[slot] = true;
      return broadphase_.awaken(slot, found_);
    }
    Aabb& box = boxes_[slot];
    const Fixed growth = fx(std::exp(uniform(random, -4, 4)));
    box = {box.min - Vec2{growth, 0}, box.max + Vec2{0, growth}};
    broadphase_.widen(broadphase_.first_of(slot), box, &found_);
  }

  void expect_what_brute_force_finds() const {
    SlotPairs pairs;
    for (uint32_t i = 0; i < found_.count; ++i) {
      const uint32_t a = broadphase_[found_.a[i]].slot;
      const uint32_t b = broadphase_[found_.b[i]].slot;
      if (a == b) continue;  // The candidates drop the pairs within one body.
      ASSERT_TRUE(pairs.insert(std::minmax(a, b)).second) << a << " and " << b << " came twice";
      ASSERT_TRUE(awake_[a] || awake_[b]);
      // A step of the lattice is at most a quarter of a unit.
      ASSERT_TRUE((Aabb{boxes_[a].min - xy(1, 1), boxes_[a].max + xy(1, 1)}.overlaps(boxes_[b])));
    }
    int overlaps = 0;
    for (uint32_t b = 0; b < boxes_.size(); ++b) {
      for (uint32_t a = 0; a < b; ++a) {
        if (!boxes_[a].overlaps(boxes_[b]) || !(awake_[a] || awake_[b])) continue;
        ASSERT_TRUE(pairs.contains({a, b})) << a << " and " << b << " were missed";
        ++overlaps;
      }
    }
    EXPECT_GT(overlaps, 0);
  }

 private:
  const Bodies& bodies_;
  NonMovingIndex non_moving_;
  Broadphase broadphase_;
  std::vector<Aabb> boxes_;
  std::vector<bool> awake_;
  FoundPairs found_;
};

template <class Make>
void check_layout(Make make, int count = 500) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    World world;
    for (int i = 0; i < count; ++i) {
      BodyDef def = make(random, i);
      if (random.next_int(0, 9) < static_cast<int64_t>(seed)) def.type = BodyType::Static;
      world.add(def);
    }
    Trial trial{world, seed % 2 == 0, seed % 3 == 2 ? Setting<Fixed>{7} : Setting<Fixed>{}};
    trial.expect_what_brute_force_finds();
    for (int i = 0; i < 400; ++i) trial.disturb(random);
    trial.expect_what_brute_force_finds();
  }
}

TEST(Broadphase, EvenSizes) {
  check_layout([](Random& random, int) { return ball(uniform(random, -15, 15), uniform(random, -15, 15)); });
}

TEST(Broadphase, SoFewThatAllPairsAreTested) {
  for (const int count : {20, 60})
    check_layout([](Random& random, int) { return ball(uniform(random, -3, 3), uniform(random, -3, 3)); }, count);
}

TEST(Broadphase, MixedSizes) {
  check_layout([](Random& random, int i) {
    return ball(uniform(random, -60, 60), uniform(random, -60, 60),
                std::exp(uniform(random, -6, i % 50 == 0 ? 11 : 2)));
  });
}

TEST(Broadphase, SparseLatticesThatWrap) {
  for (const double pitch : {64.0, 1000.0, 500'000.0}) {
    check_layout([pitch](Random& random, int i) {
      const int row = i / 40;
      return ball(pitch * (i / 2 % 20 - 10) + uniform(random, -1, 1), pitch * row + uniform(random, -1, 1));
    });
  }
}

TEST(Broadphase, ALineAtTheEdgeOfTheRange) {
  check_layout([](Random& random, int) { return ball(-1e7, uniform(random, 9'999'000, 1e7)); });
}

}  // namespace
}  // namespace fixstep::test::pair_search
