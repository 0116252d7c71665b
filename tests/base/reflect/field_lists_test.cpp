#include <gmock/gmock.h>

#include "base/reflect/digest.hpp"

namespace fixstep::detail {

/// Has a member that its list lacks.
template <class Forgotten>
struct Forgetful {
  int listed = 0;
  Forgotten forgotten;
};

template <class Forgotten>
struct Schema<Forgetful<Forgotten>> {
  using Self = Forgetful<Forgotten>;
  static constexpr auto fields = list_fields(FIXSTEP_FIELD(listed));
};

struct Herd {
  std::vector<Fixed> weight;
  std::vector<Vec2> later;
  std::vector<uint32_t> strays;
  uint32_t later_count = 7;
  std::vector<uint32_t> cache;
};

FIXSTEP_RECORD(Herd, "herd", FIXSTEP_COLUMN(weight).required(), FIXSTEP_COLUMN(later), FIXSTEP_FIELD(strays),
               FIXSTEP_FIELD(later_count));
FIXSTEP_DERIVED(Herd, FIXSTEP_COLUMN(cache));

struct Animal {
  uint32_t legs = 4;
  Fixed weight;
};

FIXSTEP_RECORD(Animal, "animal", FIXSTEP_FIELD(legs), FIXSTEP_FIELD(weight));

namespace {

using testing::ElementsAre;

TEST(FieldLists, AForgottenMemberOfAnyTypeIsNoticed) {
  EXPECT_TRUE(lists_every_member<Herd>);
  EXPECT_FALSE(lists_every_member<Forgetful<bool>>);
  EXPECT_FALSE(lists_every_member<Forgetful<Fixed>>);
  EXPECT_FALSE(lists_every_member<Forgetful<Vec2>>);
  EXPECT_FALSE(lists_every_member<Forgetful<Setting<Vec2>>>);
  EXPECT_FALSE(lists_every_member<Forgetful<Setting<bool>>>);
  EXPECT_FALSE(lists_every_member<Forgetful<std::string>>);
  EXPECT_FALSE(lists_every_member<Forgetful<std::vector<Fixed>>>);
  EXPECT_FALSE((lists_every_member<Forgetful<std::array<Fixed, 3>>>));
  EXPECT_FALSE((lists_every_member<Forgetful<std::variant<Animal, Herd>>>));
  EXPECT_FALSE(lists_every_member<Forgetful<Animal>>);
}

#ifdef __GNUC__
enum class Axes : uint8_t { None, Axes2 };

TEST(FieldLists, AnEnumeratorIsToldFromANumber) {
  EXPECT_TRUE(is_enumerator<Axes::None>());
  EXPECT_TRUE(is_enumerator<Axes::Axes2>());
  EXPECT_FALSE(is_enumerator<static_cast<Axes>(2)>());
}
#endif

TEST(FieldLists, FieldsAreMatchedByName) {
  const Animal animal{.legs = 2, .weight = 5};
  Herd herd{.weight = {1, 1}};
  for_each_shared_field(animal, herd, [](const auto& value, auto& column) { column[1] = value; });
  EXPECT_THAT(herd.weight, ElementsAre(Fixed{1}, Fixed{5}));
}

TEST(Columns, ARowIsAddedToEveryColumnAndClearedInThoseThatAreState) {
  Herd herd{.weight = {3}, .later = {{1, 2}}, .strays = {9}, .cache = {4}};
  append_row(herd);
  clear_row<MemberSet<&Herd::weight>>(herd, 0);
  EXPECT_THAT(herd.weight, ElementsAre(Fixed{3}, Fixed{0}));
  EXPECT_THAT(herd.later, ElementsAre(Vec2{}, Vec2{}));
  EXPECT_THAT(herd.strays, ElementsAre(9U));
  EXPECT_THAT(herd.cache, ElementsAre(4U, 0U));
}

TEST(Columns, OnlyAnOptionalColumnIsFilledIn) {
  Herd herd;
  fill_omitted_columns(herd, 2);
  EXPECT_EQ(herd.later.size(), 2U);
  EXPECT_TRUE(herd.weight.empty());
}

TEST(Digest, ALaterColumnCountsOnlyWhereItIsNotZero) {
  const Herd herd{.weight = {1, 1, 1}, .later = {{}, {0, 1}, {1, 0}}};
  const auto digest = [&](size_t row) { return Digest::with_other_cells<MemberSet<&Herd::weight>>(42, herd, row); };
  EXPECT_EQ(digest(0), 42U);
  EXPECT_NE(digest(1), 42U);
  EXPECT_NE(digest(1), digest(2));
}

TEST(Digest, ALaterFieldCountsOnlyOffItsDefault) {
  const auto digest = [](const Herd& herd) { return Digest::with_other_fields<MemberSet<&Herd::strays>>(42, herd); };
  EXPECT_EQ(digest({.weight = {1}, .strays = {1}, .cache = {1}}), 42U);
  EXPECT_NE(digest({.later_count = 0}), 42U);
}

}  // namespace
}  // namespace fixstep::detail
