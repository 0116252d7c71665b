#include <gmock/gmock.h>
#include "fixstep/random.hpp"
#include "io/files/input_file.hpp"
#include "io/json/json_forms.hpp"
#include "io/json/json_records.hpp"
#include "io/json/json_write.hpp"
#include "support/small_surfaces.hpp"

namespace fixstep::detail::json {
namespace {

/// Gives every field a value from anywhere in its type's range.
struct Filler {
  Random random{1};

  void fill(Ref value) {
    const Layout& layout = value.layout;
    if (layout.scalar()) {
      const uint64_t choices = layout.form == Form::Flag ? 2 : layout.names.size();
      const uint64_t bits = random.next_bits();
      store_integer(layout, value.address, static_cast<int64_t>(choices == 0 ? bits : bits % choices));
    } else if (layout.form == Form::Text) {
      value.as<std::string>() = "\"\\/* \xE7\x90\x83" + std::string(1, static_cast<char>(random.next_bits() % 128));
    } else if (layout.form == Form::Shared) {
      test::set_surface(value, random.next_fixed(-9, 9));
    } else if (layout.form == Form::Variant) {
      value.reset(random.next_bits() % layout.members.size());
      fill(value.held());
    } else if (layout.form == Form::Record) {
      for (const Layout::Member& field : layout.members) fill(value.member(field));
      if (value.is<BodyDef>() && value.as<BodyDef>().shape) value.as<BodyDef>().shapes.reset();
    } else {
      if (layout.form == Form::Optional) value.reset(random.next_bits() % 4 != 0 ? 1 : 0);
      if (layout.form == Form::List) value.reset(random.next_bits() % 3);
      for (size_t at = 0; at < value.count(); ++at) fill(value.item(at));
    }
  }
};

TEST(Json, EveryCommandReadsBackAsItWasWritten) {
  Filler filler;
  Document document{"command"};
  for (size_t round = 0; round < 50 * std::variant_size_v<Command>; ++round) {
    Command written;
    ref_to(written).reset(round % std::variant_size_v<Command>);
    filler.fill(ref_to(written).held());
    const std::string text = Writer{}.value(written).take();
    Command read;
    RecordReader{}.read(document.parse(text), read);
    ASSERT_TRUE(read == written) << text;
  }
}

/// Compares the published schema with the lists in bodies/fields.hpp.
class SchemaCheck {
 public:
  void check(const Layout& layout, Value property) {
    if (layout.form == Form::Choice) {
      std::vector<std::string_view> names;
      const Value choices = property.find("enum").value();
      for (const Value name : choices) names.push_back(name.text());
      EXPECT_THAT(names, testing::ElementsAreArray(layout.names.data(), layout.names.size()));
    } else if (layout.form == Form::Optional || layout.form == Form::List) {
      check(*layout.item, property);
    } else if (layout.form == Form::Variant) {
      const Value choices = definition(tag_key(layout) == "do" ? "command" : "geometry").find("oneOf").value();
      EXPECT_EQ(choices.size(), layout.members.size());
      for (const Layout::Member& kind : layout.members) check_record(*kind.layout, 1);
    } else if (layout.form == Form::Record) {
      check_record(layout, 0);
    }
  }

  [[nodiscard]] Value root() const { return root_; }

 private:
  void check_record(const Layout& record, size_t tag_keys) {
    SCOPED_TRACE(std::string(record.name));
    const Value properties = definition(record.name).find("properties").value();
    size_t count = tag_keys;
    for (const Layout::Member& field : record.members) {
      if (field.inlined) continue;
      const std::optional<Value> property = properties.find(field.name);
      ASSERT_TRUE(property) << field.name << " is not in the schema";
      check(*field.layout, *property);
      ++count;
    }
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
  schema.check(layout_of<Command>(), schema.root());
}

}  // namespace
}  // namespace fixstep::detail::json
