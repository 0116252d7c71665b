#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(StateHash, EveryValueOfABodyIsInTheHashButItsName) {
  const std::vector<BodyDef> defs{{},
                                  {.key = 1},
                                  {.type = BodyType::Static},
                                  {.position = {0, 1}},
                                  {.angle = 1},
                                  {.velocity = {0, 1}},
                                  {.angular_velocity = 1},
                                  {.elevation = 1},
                                  {.vertical_velocity = 1},
                                  {.shape = Circle{1}},
                                  {.mass = 2},
                                  {.inertia = 2},
                                  {.gyration_radius = 2},
                                  {.restitution = 1},
                                  {.friction = 1},
                                  {.linear_damping = 1},
                                  {.angular_damping = 1},
                                  {.ground_friction = 1},
                                  {.gravity_scale = 2},
                                  {.response = Response::Push},
                                  {.enabled = false},
                                  {.frozen = true},
                                  {.one_way = true},
                                  {.category = 2U},
                                  {.mask = 2U},
                                  {.group = 2U},
                                  {.scope = 2U}};
  const auto hash_with = [](const BodyDef& def) {
    World world;
    const BodyId body = world.add(def);
    World twin;
    twin.add(world.definition(body));
    EXPECT_EQ(twin.hash(), world.hash());
    return world.hash();
  };
  std::set<uint64_t> hashes;
  for (const BodyDef& def : defs) hashes.insert(hash_with(def));
  EXPECT_EQ(hashes.size(), defs.size());
  EXPECT_EQ(hash_with({.name = "any"}), hash_with({}));
}

TEST(StateHash, TheOrderOfFreeHandlesIsInTheHash) {
  const auto emptied = [](size_t first, size_t second) {
    World world;
    const std::vector<BodyId> bodies = world.add_all(std::vector<BodyDef>(3));
    for (const size_t place : {first, second, size_t{2}}) world.remove(bodies[place]);
    world.step();
    return world.hash();
  };
  EXPECT_NE(emptied(0, 1), emptied(1, 0));
}

}  // namespace
}  // namespace fixstep::test
