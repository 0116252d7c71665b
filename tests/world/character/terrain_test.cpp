#include "support/character_rig.hpp"

namespace fixstep::game {
namespace {

/// Walks at least `distance`, which must cost no tick in the air and no pace, and end at the height `top`.
void expect_crossing(CharacterRig& rig, double pace, double distance, double top) {
  const int count = rig.ticks(distance / std::abs(pace));
  const double start = rig.x();
  EXPECT_EQ(rig.walk(pace, count), 0) << "pace " << pace;
  EXPECT_NEAR(rig.x() - start, pace * count / rig.rate, 0.01) << "pace " << pace;
  EXPECT_NEAR(rig.y(), top, 0.001) << "pace " << pace;
}

void add_stairs(CharacterRig& rig, int count, double rise, double tread, bool chained) {
  Chain outline{{rig.at(-30, 0)}};
  for (int step = 0; step < count; ++step) {
    outline.points.push_back(rig.at(1 + step * tread, step * rise));
    outline.points.push_back(rig.at(1 + step * tread, (step + 1) * rise));
    if (!chained) rig.block(1 + step * tread, 40, step * rise, (step + 1) * rise);
  }
  outline.points.push_back(rig.at(40, count * rise));
  chained ? add_block(rig.world, {}, outline) : rig.block(-30, 40, -1, 0);
}

TEST(CharacterTerrain, FollowsCrestsAndValleysWithNoStepHeight) {
  for (const double angle : {0.2, 0.6, 0.79}) {
    SCOPED_TRACE(angle);
    for_each_rig([&](CharacterRig& rig) {
      const double peak = 1.5 * std::tan(angle);
      add_block(rig.world, {}, Chain{{rig.at(-30, 0), rig.at(1, 0), rig.at(2.5, peak), rig.at(4, 0), rig.at(40, 0)}});
      add_block(rig.world, {}, Polygon{{rig.at(4, 0), rig.at(5.5, peak), rig.at(7, 0)}});
      rig.spawn(0, 0);
      for (const double pace : {2, 6, 25}) {
        expect_crossing(rig, pace, 8 - rig.x(), 0);
        expect_crossing(rig, -pace, rig.x(), 0);
      }
    });
  }
}

TEST(CharacterTerrain, DoesNotCatchOnTheSeamsOfASlopeOfTiles) {
  for_each_rig([](CharacterRig& rig) {
    rig.block(-30, 1, -1, 0);
    double height = 0;
    for (int tile = 0; tile < 16; ++tile) {
      const double left = 1 + 0.25 * tile;
      const double next = height + 0.25 * (0.4 + 0.15 * (tile * 3 % 5));
      const Polygon column{
          {rig.at(left, -1), rig.at(left + 0.25, -1), rig.at(left + 0.25, next), rig.at(left, height)}};
      add_block(rig.world, {}, column);
      height = next;
    }
    rig.block(5, 40, -1, height);
    rig.spawn(0, 0);
    for (const double pace : {3.0, 7.3, 20.0}) {
      expect_crossing(rig, pace, 5.5 - rig.x(), height);
      expect_crossing(rig, -pace, rig.x(), 0);
    }
  });
}

TEST(CharacterTerrain, KeepsItsFeetAndItsPaceOnStairs) {
  for (const auto& flight : {std::pair{0.2, 0.3}, {0.25, 1.0}, {0.3, 0.25}, {0.08, 0.1}}) {
    for (const bool chained : {false, true}) {
      const double rise = flight.first;
      const double tread = flight.second;
      SCOPED_TRACE(testing::Message() << rise << " by " << tread << (chained ? ", a chain" : ""));
      for_each_rig([&](CharacterRig& rig) {
        add_stairs(rig, 6, rise, tread, chained);
        rig.spawn(0, 0, 0.3);
        for (const double pace : {1.5, 8.0, 30.0}) {
          expect_crossing(rig, pace, 1.5 + 5 * tread - rig.x(), 6 * rise);
          expect_crossing(rig, -pace, rig.x() - 0.4, 0);
        }
      });
    }
  }
}

TEST(CharacterTerrain, StepsOverCurbsRoundedStepsAndStones) {
  for_each_rig([](CharacterRig& rig) {
    rig.block(-30, 40, -1, 0);
    rig.block(1, 1.05, 0, 0.25);
    add_block(rig.world, rig.at(3, 0), Box{rig.length(1), rig.length(0.5), rig.length(0.1)});
    add_block(rig.world, rig.at(5, 0.1), Circle{rig.length(0.15)});
    rig.spawn(0, 0, 0.3);
    for (const double pace : {1.5, 12.0}) {
      expect_crossing(rig, pace, 6 - rig.x(), 0);
      expect_crossing(rig, -pace, rig.x(), 0);
    }
  });
}

TEST(CharacterTerrain, AStepThatIsTooHighStopsItAtAnyPace) {
  for (const double pace : {1, 8, 40}) {
    for_each_rig([&](CharacterRig& rig) {
      rig.block(-30, 40, -1, 0);
      rig.block(1, 40, 0, 0.33);
      rig.spawn(0, 0, 0.3);
      EXPECT_EQ(rig.walk(pace, rig.ticks(1.5)), 0) << pace;
      // A circle of radius 0.4 meets the edge 0.07 below its middle.
      const bool on_edge = rig.build == Build::Capsule || rig.build == Build::Circle;
      EXPECT_NEAR(rig.x(), 1 - (on_edge ? std::sqrt(0.16 - 0.07 * 0.07) : rig.half_width()), 0.001) << pace;
      EXPECT_NEAR(rig.y(), 0, 0.001) << pace;
    });
  }
}

TEST(CharacterTerrain, StepsDoNotTakeItUpASteepSlope) {
  for (const double pace : {1, 8, 40}) {
    for_each_rig([&](CharacterRig& rig) {
      Chain slope{{rig.at(-30, 0)}};
      for (int piece = 0; piece < 30; ++piece) slope.points.push_back(rig.at(1 + 0.1 * piece, 0.12 * piece));
      add_block(rig.world, {}, slope);
      rig.spawn(0, 0, 0.3);
      EXPECT_EQ(rig.walk(pace, rig.ticks(1.5)), 0) << pace;
      EXPECT_NEAR(rig.y(), 0, 0.001) << pace;
    });
  }
}

TEST(CharacterTerrain, FallsFromALedgeThatIsTooHighAndDoesNotDive) {
  for (const double pace : {1, 6, 20}) {
    for_each_rig([&](CharacterRig& rig) {
      rig.block(-30, 40, -1, 0);
      rig.block(-30, 1, 0, 0.5);
      rig.spawn(0, 0.5, 0.3);
      while (rig.x() < 3 && rig.walk(pace, 1) == 0) {
      }
      EXPECT_FALSE(rig.hero.grounded()) << pace;
      EXPECT_GE(real(rig.world.state(rig.hero.body).velocity.y) / rig.unit, -10.0 / rig.rate - 0.01) << pace;
    });
  }
}

TEST(CharacterTerrain, ABoxFitsThroughATunnelOfItsOwnHeight) {
  for_each_rig([](CharacterRig& rig) {
    if (rig.build != Build::Box) return;
    rig.block(-30, 40, -1, 0);
    rig.block(1, 3, 1.6, 4);
    rig.spawn(0, 0, 0.3);
    expect_crossing(rig, 5, 4, 0);
  });
}

TEST(CharacterTerrain, StandsStillOnStairs) {
  for_each_rig([](CharacterRig& rig) {
    add_stairs(rig, 6, 0.2, 0.3, false);
    rig.spawn(0, 0, 0.3);
    rig.walk(3, rig.ticks(0.55));
    const double x = rig.x();
    const double y = rig.y();
    EXPECT_EQ(rig.walk(0, rig.ticks(1)), 0);
    EXPECT_NEAR(rig.x(), x, 0.001);
    EXPECT_NEAR(rig.y(), y, 0.001);
  });
}

TEST(CharacterTerrain, ClimbsStairsOnAMovingShip) {
  for_each_rig([](CharacterRig& rig) {
    std::vector<Shape> deck{{rig.box(20, 1), rig.at(0, -0.5)}};
    for (int step = 0; step < 4; ++step) deck.push_back({rig.box(10, 0.2), rig.at(6 + 0.3 * step, 0.1 + 0.2 * step)});
    rig.world.add({.type = BodyType::Kinematic, .velocity = rig.at(-2, 1), .shapes = deck});
    rig.spawn(0, 0, 0.3);
    EXPECT_EQ(rig.walk(4, rig.ticks(1)), 0);
    EXPECT_NEAR(rig.x(), 4 - 2, 0.01);
    EXPECT_NEAR(rig.y(), 0.8 + 1, 0.001);
  });
}

}  // namespace
}  // namespace fixstep::game
