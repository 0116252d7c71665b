// Walks the field lists, so that a new field is tested as soon as it is listed.

#include <gmock/gmock.h>

#include <functional>
#include <map>

#include "fixstep/particles.hpp"
#include "fixstep/snapshot.hpp"
#include "io/binary/codec.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "support/small_surfaces.hpp"
#include "world/engine.hpp"

namespace fixstep::test {
namespace {

using namespace detail;

struct FieldPath {
  std::string text;
  std::string_view last;  ///< The innermost field's name.
  bool hashed = true;

  [[nodiscard]] FieldPath into(const Layout::Member& field) const {
    return {text + "." + std::string(field.name), field.name, hashed && field.hashed == Hashed::Yes};
  }
};

/// Changes a scalar to the next value.
void nudge(Ref scalar) {
  const Layout& layout = scalar.layout;
  const int64_t next = scalar.integer() + 1;
  const auto choices = static_cast<int64_t>(layout.form == Form::Flag ? 2 : layout.names.size());
  store_integer(layout, scalar.address, choices == 0 ? next : next % choices);
}

/// Gets a function that changes one value. The walk undoes the change once the probe has returned.
using Probe = std::function<void(const FieldPath&, const std::function<void()>& change)>;

/// Probes each scalar in a value: those of a list's first item, of every part of a vector or an array, and of every
/// alternative of a variant. An empty list or Setting gets an item for the purpose.
void probe_each(Ref value, const FieldPath& path, const Probe& probe) {
  const Layout& layout = value.layout;
  if (layout.scalar()) {
    const int64_t before = value.integer();
    probe(path, [&] { nudge(value); });
    store_integer(layout, value.address, before);
  } else if (layout.form == Form::Shared) {
    set_surface(value, 0);
    // `diff` names the whole volume.
    probe({path.text, "volumes[0]", path.hashed}, [&] { set_surface(value, 1); });
  } else if (layout.form == Form::Record) {
    for (const Layout::Member& field : layout.members) probe_each(value.member(field), path.into(field), probe);
  } else if (layout.form == Form::Variant) {
    for (size_t index = 0; index < layout.members.size(); ++index) {
      value.reset(index);
      probe_each(value.held(), path.into(layout.members[index]), probe);
    }
  } else if (layout.count == nullptr) {
    for (size_t at = 0; at < value.count(); ++at) probe_each(value.item(at), path, probe);
  } else if (value.count() != 0) {
    probe_each(value.item(0), path, probe);
  } else {
    ASSERT_NE(layout.form, Form::Table) << path.text << " needs a row in the sample world";
    value.reset(1);
    probe_each(value.item(0), path, probe);
    value.reset(0);
  }
}

/// Has a row in each table. The lowest slots hold what is alive, and the probes may raise any slot number by one.
World world_with_every_table() {
  World world{{.gravity = {0, -10}}};
  const BodyId box = world.add({.position = {0, 1}, .shape = Box{2, 2}});
  world.add({.type = BodyType::Static});  // Or raising the box's slot would pair the floor with itself.
  const BodyId floor = world.add({.type = BodyType::Static, .position = {0, -1}, .shape = Box{20, 2}});
  world.add({.type = BodyType::Static, .shape = Circle{3}, .sensor = true});
  const BodyId freed = world.add({});
  const BodyId retired = world.add({});
  world.add_joint({.type = JointType::Rope, .a = box, .b = floor, .length = 9, .collide_connected = true});
  add_particle_system(world, {.rope = ParticleRope{.from = {9, 9}, .to = {10, 9}, .segments = 1}});
  world.remove(freed);
  for (int step = 0; step < 5; ++step) world.step();
  world.remove(retired);
  return world;
}

/// Puts the state in place with no check, since a probe may make an impossible one.
void overwrite(World& world, const State& state) {
  engine_of(world).state = state;
  engine_of(world).state.bodies.identity.clear();
}

TEST(EveryField, OfTheStateIsSavedAndUnlessMarkedIsHashedAndNamedByDiff) {
  // Where `diff` reports what the change means, and not the field.
  const std::map<std::string, std::string> reported_as{{".bodies.center", "position"}, {".bodies.flags", "exists"}};
  State state = state_of(world_with_every_table());
  World before;
  World after;
  size_t probes = 0;
  probe_each(ref_to(state), {}, [&](const FieldPath& path, const std::function<void()>& change) {
    SCOPED_TRACE(path.text);
    ++probes;
    overwrite(before, state);
    const std::vector<uint8_t> old_bytes = encode(state);
    change();
    overwrite(after, state);

    const std::vector<uint8_t> bytes = encode(state);
    EXPECT_NE(bytes, old_bytes);
    State loaded;
    decode(bytes, loaded);
    EXPECT_EQ(encode(loaded), bytes);

    EXPECT_EQ(before.audit_hash() != after.audit_hash(), path.hashed);
    const std::optional<Difference> difference = first_difference(before, after);
    ASSERT_EQ(difference.has_value(), path.hashed);
    if (!difference) return;
    // A row with another key is another row.
    const bool is_key = path.text.starts_with(".pairs.") && path.text.find(".key.") != std::string::npos;
    const auto meant = reported_as.find(path.text);
    const std::string name = is_key ? "exists" : meant != reported_as.end() ? meant->second : std::string(path.last);
    EXPECT_THAT(difference->field, testing::HasSubstr(name));
  });
  EXPECT_GT(probes, 500U);
}

TEST(EveryField, OfABodyDefIsKeptByAddAndSetAndIsHashedSavedAndNamedByDiff) {
  for (const Layout::Member& field : layout_of<BodyDef>().members) {
    // These are no plain value, or only say how to read another field.
    if (field.layout->item->form > Form::Point || field.name == "inertia_from_shapes") continue;
    SCOPED_TRACE(field.name);
    World plain;
    const BodyId body =
        plain.add(field.name == "roll" ? BodyDef{.shape = Circle{1}, .ball = Ball{}} : BodyDef{.mask = 1U});
    BodyDef wanted = plain.definition(body);
    const Ref setting = ref_to(wanted).member(field);
    if (field.name == "max_speed") wanted.max_speed = 1;  // Its range leaves out 0.
    if (setting.count() == 0) setting.reset(1);
    if (wanted.density) wanted.mass.reset();
    nudge(setting.item(0).layout.scalar() ? setting.item(0) : setting.item(0).item(1));

    World added;
    added.add(wanted);
    World changed = plain.clone();
    changed.set(body, wanted);
    const World loaded = load_snapshot(save_snapshot(added));
    for (const World* world : std::initializer_list<const World*>{&added, &changed, &loaded}) {
      const BodyDef kept = world->definition(body);
      EXPECT_TRUE(same_value(ref_to(kept).member(field), setting));
      EXPECT_NE(world->hash(), plain.hash());
      EXPECT_EQ(world->hash(), world->audit_hash());
      EXPECT_EQ(first_difference(plain, *world).value_or(Difference{}).field, field.name);
    }
  }
}

}  // namespace
}  // namespace fixstep::test
