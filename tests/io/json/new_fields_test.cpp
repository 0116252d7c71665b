#include <gtest/gtest.h>

#include "fixstep/snapshot.hpp"
#include "io/json/json_write.hpp"

// The expected texts and sizes are those that release 1.0 writes.
namespace fixstep::detail::json {
namespace {

TEST(NewFields, AreLeftOutOfJsonAtTheirDefaults) {
  EXPECT_EQ(Writer{}.value(Shape{Box{1, 2}}).take(),
            R"({"type":"box","width":1,"height":2,"offset":[0,0],"angle":0,"enabled":true,"tag":0})");
  EXPECT_EQ(Writer{}.value(Geometry{Chain{{{0, 0}, {1, 0}}}}).take(),
            R"({"type":"chain","points":[[0,0],[1,0]],"loop":false})");
}

TEST(NewFields, AddNoPaddingToARepetitiveSnapshot) {
  World world;
  world.add({.shapes = std::vector<Shape>(1024, {Circle{1}})});
  EXPECT_EQ(save_snapshot(world).size(), 1187U);
}

}  // namespace
}  // namespace fixstep::detail::json
