#include <gtest/gtest.h>

#include "capi/field_readers.hpp"
#include "fixstep/random.hpp"
#include "state/fields.hpp"

// These tests walk the field lists, so they cover a new field or command with no edit.
namespace fixstep::detail::capi {
namespace {

/// Gives every field a random value, and leaves out one optional value in four.
class Filler {
 public:
  template <class T>
  void fill(T& value) {
    if constexpr (Record<T>) {
      for_each_field<T>([&](const auto& field) { fill(value.*field.member); });
      // C has only `shapes`.
      if constexpr (std::same_as<T, BodyDef>) value.shape.reset();
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(below(Schema<T>::names.size()));
    } else if constexpr (GenerationalId<T>) {
      value = id_from_c<T>(random_.next_bits());
    } else if constexpr (std::same_as<T, bool>) {
      value = below(2) == 1;
    } else {
      value = static_cast<T>(random_.next_bits());
    }
  }
  void fill(Fixed& value) { value = random_.next_fixed(-1000, 1000); }
  void fill(Vec2& value) { value = {random_.next_fixed(-1000, 1000), random_.next_fixed(-1000, 1000)}; }
  void fill(Vec3& value) {
    for (Fixed* part : {&value.x, &value.y, &value.z}) fill(*part);
  }
  void fill(Mesh& value) { value = {{{0, 0, random_.next_fixed(-9, 9)}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}}; }
  void fill(Heightmap& value) { value = {1, 2, {0, 1, 2, random_.next_fixed(-9, 9)}}; }
  void fill(Quaternion& value) {
    for (Fixed* part : {&value.x, &value.y, &value.z, &value.w}) fill(*part);
  }
  void fill(std::string& value) { value = std::to_string(random_.next_bits()); }

  template <class T>
  void fill(Setting<T>& value) {
    if (below(4) != 0) fill(value.emplace());
  }
  template <class T>
  void fill(std::vector<T>& values) {
    values.resize(below(4));
    for (T& value : values) fill(value);
  }
  template <class... T>
  void fill(std::variant<T...>& value) {
    const std::variant<T...> choices[] = {T{}...};
    value = choices[below(sizeof...(T))];
    std::visit([&](auto& chosen) { fill(chosen); }, value);
  }

 private:
  size_t below(size_t count) { return static_cast<size_t>(random_.next_bits() % count); }

  Random random_{7};
};

TEST(CConversions, EveryFieldOfEveryCommandSurvivesTheWayToCAndBack) {
  Filler filler;
  std::vector<int> uses(std::variant_size_v<Command>);
  for (int round = 0; round < 2000; ++round) {
    Command command;
    filler.fill(command);
    Loans loans;
    const fxs_command c = to_c(command, loans);
    ASSERT_TRUE(read_argument<Command>("command", &c) == command) << "type " << c.type << ", round " << round;
    ++uses[command.index()];
  }
  EXPECT_GE(*std::min_element(uses.begin(), uses.end()), 10);
}

TEST(CConversions, TheShortFormOfAShapeBecomesAListOfOne) {
  Loans loans;
  const fxs_body_def c = to_c(BodyDef{.shape = Box{2, 3}}, loans);
  EXPECT_TRUE((read_argument<BodyDef>("body", &c) == BodyDef{.shapes = std::vector{Shape{Box{2, 3}}}}));
}

TEST(CConversions, AnOlderCallerGetsNoBitForAFieldThatItLacks) {
  Loans loans;
  const fxs_body_def c = to_c(BodyDef{.position = {1, 2}, .mass = 3}, loans, offsetof(fxs_body_def, mass));
  EXPECT_EQ(c.fields, uint64_t{FXS_BODY_POSITION});
}

}  // namespace
}  // namespace fixstep::detail::capi
