#include <gmock/gmock.h>

#include "io/base64.hpp"
#include "io/input_file.hpp"
#include "io/json_records.hpp"
#include "io/json_write.hpp"

namespace fixstep::detail::json {
namespace {

TEST(Base64, MatchesTheVectorsOfRfc4648) {
  const std::array<std::string_view, 7> encoded{"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
  for (size_t size = 0; size < encoded.size(); ++size) {
    const std::span<const uint8_t> bytes = as_bytes("foobar").first(size);
    EXPECT_EQ(to_base64(bytes), encoded[size]);
    EXPECT_EQ(from_base64(encoded[size]), std::vector(bytes.begin(), bytes.end()));
  }
  for (const std::string_view bad : {"Zg=", "Z===", "Zg==Zg==", "Zm9 "}) EXPECT_FALSE(from_base64(bad)) << bad;
}

/// Gives every field a value from anywhere in its type's range.
struct Filler {
  uint64_t state = 1;

  uint64_t next() {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state ^ state >> 29;
  }

  template <class... Kind>
  void pick(std::variant<Kind...>& value, size_t index) {
    size_t place = 0;
    ((place++ == index ? fill(value.template emplace<Kind>()) : void()), ...);
  }

  template <class T>
  void fill(T& value) {
    if constexpr (std::same_as<T, bool>) {
      value = next() % 2 == 0;
    } else if constexpr (std::integral<T>) {
      value = static_cast<T>(next());
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(next() % Schema<T>::names.size());
    } else if constexpr (std::same_as<T, Fixed>) {
      value = Fixed::from_raw(static_cast<int64_t>(next()));
    } else if constexpr (std::same_as<T, Vec2>) {
      fill(value.x);
      fill(value.y);
    } else if constexpr (std::same_as<T, std::string>) {
      value = "\"\\/* \xE7\x90\x83" + std::string(1, static_cast<char>(next() % 128));
    } else if constexpr (Handle<T>) {
      fill(value.index);
      fill(value.generation);
    } else if constexpr (is_setting<T>) {
      if (next() % 4 != 0) fill(value.emplace(typename T::value_type{}));
    } else if constexpr (is_vector<T>) {
      value.resize(next() % 3);
      for (auto& item : value) fill(item);
    } else if constexpr (is_variant<T>) {
      pick(value, next() % std::variant_size_v<T>);
    } else {
      for_each_field<T>([&](const auto& field) { this->fill(value.*field.member); });
      if constexpr (std::same_as<T, BodyDef>) {
        if (value.shape) value.shapes.reset();
      }
    }
  }
};

TEST(Json, EveryCommandReadsBackAsItWasWritten) {
  Filler filler;
  Document document{"command"};
  for (size_t round = 0; round < 50 * std::variant_size_v<Command>; ++round) {
    Command written;
    filler.pick(written, round % std::variant_size_v<Command>);
    const std::string text = Writer{}.value(written).take();
    Command read;
    RecordReader{}.read(document.parse(text), read);
    ASSERT_TRUE(read == written) << text;
  }
}

/// Compares the published schema with the lists in bodies/fields.hpp.
class SchemaCheck {
 public:
  template <class T>
  void check(Value property) {
    if constexpr (std::is_enum_v<T>) {
      std::vector<std::string_view> names;
      const Value choices = property.find("enum").value();
      for (const Value name : choices) names.push_back(name.text());
      EXPECT_THAT(names, testing::ElementsAreArray(Schema<T>::names));
    } else if constexpr (is_setting<T> || is_vector<T>) {
      check<typename T::value_type>(property);
    } else if constexpr (is_variant<T>) {
      check_alternatives(T{});
    } else if constexpr (Record<T>) {
      check_record<T>("");
    }
  }

  [[nodiscard]] Value root() const { return root_; }

 private:
  template <class... Kind>
  void check_alternatives(const std::variant<Kind...>& /*any*/) {
    using Variant = std::variant<Kind...>;
    const Value choices = definition(std::same_as<Variant, Command> ? "command" : "geometry").find("oneOf").value();
    EXPECT_EQ(choices.size(), sizeof...(Kind));
    (check_record<Kind>(tag_key<Variant>), ...);
  }

  template <class T>
  void check_record(std::string_view tag) {
    SCOPED_TRACE(std::string(Schema<T>::name));
    const Value properties = definition(Schema<T>::name).find("properties").value();
    size_t count = tag.empty() ? 0 : 1;
    for_each_field<T>([&]<class Member>(const Field<T, Member>& field) {
      if (is_inlined<T, Member>) return;
      const std::optional<Value> property = properties.find(field.name);
      ASSERT_TRUE(property) << field.name << " is not in the schema";
      this->check<Member>(*property);
      ++count;
    });
    EXPECT_EQ(properties.size(), count);
  }

  [[nodiscard]] Value definition(std::string_view name) const {
    const std::optional<Value> found = root_.find("$defs")->find(name);
    if (!found) root_.fail(std::string(name) + " is not in $defs");
    return *found;
  }

  Document document_{"scene.schema.json"};
  Value root_ = document_.parse(read_file("schemas/scene.schema.json"));
};

// Commands reach every other record.
TEST(JsonSchema, HasExactlyTheFieldsAndNamesOfTheCode) {
  SchemaCheck schema;
  schema.check<Command>(schema.root());
}

}  // namespace
}  // namespace fixstep::detail::json
