#include "io/binary/codec.hpp"

#include <gtest/gtest.h>

#include "fixstep/random.hpp"

namespace fixstep::detail {

using Bytes = std::vector<uint8_t>;

struct Old {
  uint32_t count = 5;
  std::string label;
};

struct New {
  std::string label;
  Setting<Vec2> added;
  uint32_t count = 5;
};

struct Spark {
  uint32_t index = 0;
  uint32_t generation = 0;
  bool operator==(const Spark&) const = default;
};

struct OldTable {
  std::vector<Fixed> first;
};

struct NewTable {
  std::vector<Fixed> first;
  std::vector<Vec2> added;
};

FIXSTEP_RECORD(OldTable, "table", FIXSTEP_COLUMN(first).required());
FIXSTEP_RECORD(NewTable, "table", FIXSTEP_COLUMN(first).required(), FIXSTEP_COLUMN(added));
FIXSTEP_RECORD(Old, "thing", FIXSTEP_FIELD(count), FIXSTEP_FIELD(label));
FIXSTEP_RECORD(New, "thing", FIXSTEP_FIELD(label), FIXSTEP_FIELD(added), FIXSTEP_FIELD(count));

namespace {

template <class T>
T decoded(const Bytes& bytes) {
  T value{};
  decode(bytes, value);
  return value;
}

template <class T>
std::optional<ErrorCode> refusal(const Bytes& bytes) {
  try {
    decoded<T>(bytes);
    return {};
  } catch (const Error& error) {
    return error.code();
  }
}

TEST(Codec, ALaterColumnIsLeftOutWhileItIsZero) {
  NewTable table{{0, 0}, {{}, {}}};
  EXPECT_EQ(encode(table), encode(OldTable{{0, 0}}));
  EXPECT_EQ(decoded<NewTable>(encode(table)).first.size(), 2U);
  table.added[1].y = 1;
  EXPECT_EQ(decoded<NewTable>(encode(table)).added, table.added);
}

TEST(Codec, WritesTheDocumentedBytes) {
  // FNV-1a of "a" is the published 0xE40C292C.
  EXPECT_EQ(field_tag("a"), 0xE40C292CU % 65535 + 1);
  const uint16_t tag = field_tag("count");
  // 300 zigzags to 600 = 4 * 128 + 88.
  EXPECT_EQ(encode(Old{300}), (Bytes{static_cast<uint8_t>(tag), static_cast<uint8_t>(tag >> 8), 128 + 88, 4, 0, 0}));
  EXPECT_EQ(encode(Old{}), (Bytes{0, 0}));
  // Six values; second differences of the values over 4; a 1, then a zero and four more.
  EXPECT_EQ(encode(std::vector<int64_t>{4, 8, 12, 16, 20, 24}), (Bytes{12, 2 << 6 | 2, 2, 0, 4}));
}

TEST(Codec, ColumnsOfAnyIntegersReadBack) {
  Random random{1};
  for (int round = 0; round < 300; ++round) {
    std::vector<int64_t> values(static_cast<size_t>(random.next_int(0, 40)));
    uint64_t running = 0;
    for (int64_t& value : values) {
      const std::array choices{uint64_t{0},        uint64_t{1} << 63, ~uint64_t{0} >> 1,
                               random.next_bits(), running + 3,       running};
      running = choices[round % 7 < 6 ? round % 7 : random.next_int(0, 5)] << (round % 5);
      value = static_cast<int64_t>(running);
    }
    EXPECT_EQ(decoded<std::vector<int64_t>>(encode(values)), values);
  }
}

TEST(Codec, CommandsReadBack) {
  const std::vector<Command> commands{
      AddBody{{.name = std::string("a\0\xff", 3),
               .key = UINT64_MAX,
               .shapes = std::vector<Shape>{{Chain{{{1, 2}, {3, 4}}, true}}, {Circle{2}}}}},
      SetBody{{3, 1}, {.shapes = std::vector<Shape>{}, .enabled = false}},
      SetEnabled{{UINT32_MAX, UINT32_MAX}, false},
      SetEnabled{{1, 1}},
      ApplyImpulse{{1, 2}, {Fixed::min(), Fixed::max()}, {0, 0}},
      SetWorld{{.tick_rate = 20, .bounds = Bounds{{-1, -1}, {1, 1}, BoundsMode::Eject}}},
      AddJoint{{.name = "j", .type = JointType::Wheel, .axis = {0, 0}, .lower = 0}}};
  EXPECT_TRUE(decoded<std::vector<Command>>(encode(commands)) == commands);
}

TEST(Codec, ANewHandleTypeNeedsNoCode) {
  const std::vector<Spark> sparks{{1, 2}, {7, 9}};
  EXPECT_TRUE(decoded<std::vector<Spark>>(encode(sparks)) == sparks);
}

TEST(Codec, AMissingFieldTakesItsDefaultAndAnUnknownOneIsNewer) {
  const New read = decoded<New>(encode(Old{.label = "x"}));
  EXPECT_EQ(read.label, "x");
  EXPECT_EQ(read.count, 5U);
  EXPECT_FALSE(read.added);
  EXPECT_EQ(decoded<Old>(encode(New{.count = 9})).count, 9U);
  EXPECT_EQ(refusal<Old>(encode(New{.added = {1, 2}})), ErrorCode::UnsupportedVersion);
  EXPECT_EQ(refusal<BodyType>(encode(3)), ErrorCode::UnsupportedVersion);
  EXPECT_EQ(refusal<Geometry>(encode(5)), ErrorCode::UnsupportedVersion);
}

TEST(Codec, RefusesValuesThatTheTypeCannotHold) {
  EXPECT_EQ(refusal<uint8_t>(encode(256)), ErrorCode::BadFile);
  EXPECT_EQ(refusal<uint32_t>(encode(-1)), ErrorCode::BadFile);
  EXPECT_EQ(refusal<bool>(encode(2)), ErrorCode::BadFile);
  EXPECT_EQ(refusal<Fixed>(encode(INT64_MIN)), ErrorCode::BadFile);
  EXPECT_EQ(refusal<int64_t>(Bytes(11, 0xFF)), ErrorCode::BadFile);
  EXPECT_EQ(refusal<int64_t>({2, 1}), ErrorCode::BadFile);
  EXPECT_EQ(refusal<std::string>(encode(100)), ErrorCode::BadFile);
}

TEST(Codec, AFewBytesCannotClaimMuchMemory) {
  const std::vector<int64_t> zeros(1'000'000);
  Bytes bytes = encode(zeros);
  EXPECT_EQ(decoded<std::vector<int64_t>>(bytes), zeros);
  bytes.resize(100);  // Only padding is lost.
  EXPECT_EQ(refusal<std::vector<int64_t>>(bytes), ErrorCode::BadFile);
  EXPECT_EQ(refusal<std::vector<Old>>(encode(-1, 0, 0)), ErrorCode::BadFile);
}

}  // namespace
}  // namespace fixstep::detail
