#include <algorithm>
#include <map>

#include "base/containers/sort.hpp"
#include "base/reflect/columns.hpp"
#include "fixstep/snapshot.hpp"
#include "io/binary/codec_pairs.hpp"
#include "io/json/json_document.hpp"
#include "io/json/json_write.hpp"
#include "io/snapshot/snapshot_state.hpp"

namespace fixstep {
namespace detail {
namespace {

using Found = std::optional<Difference>;

std::string shown(ConstRef value);

template <class T>
std::string shown_as(const T& value) {
  return shown(ref_to(value));
}

std::string shown_fields(ConstRef record, std::string text = {}) {
  for (const Layout::Member& field : record.layout.members) {
    if (has_default_value(record, field)) continue;
    text += (text.empty() ? "" : ", ") + json::quote(field.name) + ": " + shown(record.member(field));
  }
  return "{" + text + "}";
}

std::string shown_kind(ConstRef variant) { return json::quote(variant.layout.names[variant.count()]); }

/// As JSON for people: with spaces, and without defaults.
std::string shown(ConstRef value) {
  const Form form = value.layout.form;
  if (value.layout.scalar() || form == Form::Text) return json::Writer{}.any(value).take();
  if (form == Form::Record) return shown_fields(value);
  if (form == Form::Variant && value.held().layout.form == Form::Shared) {
    const uint64_t hash = SurfaceFacts::of(load_surface(value.held())).hash;
    return "{\"type\": " + shown_kind(value) + ", \"use\": " + json::quote(json::hash_text(hash)) + "}";
  }
  if (form == Form::Variant) return shown_fields(value.held(), "\"type\": " + shown_kind(value));
  if (form == Form::Optional) return value.count() == 0 ? "null" : shown(value.item(0));
  std::string text;
  for (size_t at = 0; at < value.count(); ++at) text += (at == 0 ? "" : ", ") + shown(value.item(at));
  return "[" + text + "]";
}

Found differing(std::string field, std::string a, std::string b) {
  return Difference{.field = std::move(field), .value_a = std::move(a), .value_b = std::move(b)};
}

/// Puts a name in front of a difference's path. Paths are built only once a difference is found, as the calls return.
Found within(std::string_view name, Found found) {
  if (!found) return found;
  found->field.insert(0, found->field.empty() || found->field[0] == '[' ? "" : ".").insert(0, name);
  return found;
}

Found compare_any(ConstRef a, ConstRef b);

template <class T>
Found compare(const T& a, const T& b) {
  return compare_any(ref_to(a), ref_to(b));
}

/// `a` and `b` give the item at a place.
template <class Items>
Found compare_items(size_t count_a, Items a, size_t count_b, Items b) {
  for (size_t at = 0; at < std::max(count_a, count_b); ++at) {
    Found found = at >= count_a   ? differing("", "null", shown(b(at)))
                  : at >= count_b ? differing("", shown(a(at)), "null")
                                  : compare_any(a(at), b(at));
    if (found) return within("[" + std::to_string(at) + "]", std::move(found));
  }
  return {};
}

Found compare_lists(ConstRef a, ConstRef b) {
  const auto items = [](ConstRef list) { return [list](size_t at) { return list.item(at); }; };
  return compare_items(a.count(), items(a), b.count(), items(b));
}

template <class T>
Found compare_spans(std::span<const T> a, std::span<const T> b) {
  const auto items = [](std::span<const T> list) { return [list](size_t at) { return ref_to(list[at]); }; };
  return compare_items(a.size(), items(a), b.size(), items(b));
}

Found compare_meshes(const Mesh& a, const Mesh& b) {
  Found found = within("points", compare_spans(a.points(), b.points()));
  return found ? found : within("triangles", compare_spans(a.triangles(), b.triangles()));
}

Found compare_heightmaps(const Heightmap& a, const Heightmap& b) {
  Found found = within("cell", compare(a.cell(), b.cell()));
  if (!found) found = within("columns", compare(a.columns(), b.columns()));
  if (!found) found = within("rows", compare(a.rows(), b.rows()));
  for (size_t row = 0; !found && row < a.rows(); ++row) {
    const auto row_of = [&](const Heightmap& map) { return map.heights().subspan(row * map.columns(), map.columns()); };
    found = within("heights[" + std::to_string(row) + "]", compare_spans(row_of(a), row_of(b)));
  }
  return found;
}

Found compare_records(ConstRef a, ConstRef b) {
  for (const Layout::Member& field : a.layout.members) {
    if (field.hashed == Hashed::No) continue;
    Found found = compare_any(a.member(field), b.member(field));
    if (found) return field.inlined ? found : within(field.name, std::move(found));
  }
  return {};
}

/// Skips pair tables: `compare_pairs` matches their rows by key. A point or a triangle is shown whole.
Found compare_any(ConstRef a, ConstRef b) {
  switch (a.is<Vec3>() || a.is<MeshTriangle>() ? Form::Point : a.layout.form) {
    case Form::Shared:
      if (same_value(a, b)) return {};
      return a.is<Mesh>() ? compare_meshes(a.as<Mesh>(), b.as<Mesh>())
                          : compare_heightmaps(a.as<Heightmap>(), b.as<Heightmap>());
    case Form::Record:
      return compare_records(a, b);
    case Form::Table:
      return {};
    case Form::Array:
    case Form::Bytes:
    case Form::List:
      return compare_lists(a, b);
    case Form::Variant:
      return a.count() == b.count() ? compare_any(a.held(), b.held()) : differing("type", shown_kind(a), shown_kind(b));
    case Form::Optional:
      if (a.count() != 0 && b.count() != 0) return compare_any(a.item(0), b.item(0));
      [[fallthrough]];
    default:
      return same_value(a, b) ? Found{} : differing("", shown(a), shown(b));
  }
}

template <class Row>
Found compare_rows(const PairTable<Row>& a, const PairTable<Row>& b, const PairKey& key) {
  const uint32_t in_a = a.find(key);
  const uint32_t in_b = b.find(key);
  if (in_a == none || in_b == none) return differing("exists", shown_as(in_a != none), shown_as(in_b != none));
  if (Found found = compare(a[in_a], b[in_b])) return found;
  return within("asleep", compare(in_a < a.first_active(), in_b < b.first_active()));
}

/// The difference's body holds only a slot, which the caller completes.
template <class Row>
Found compare_tables(const PairTable<Row>& a, const PairTable<Row>& b) {
  std::vector<PairKey> keys;
  for (const Row& row : a.rows()) keys.push_back(row.key);
  for (const Row& row : b.rows()) keys.push_back(row.key);
  sort_items(keys, key_before);
  for (const PairKey& key : keys) {
    Found found = compare_rows(a, b, key);
    if (!found) continue;
    found->body.index = key.a;
    return within(shown_as(std::array{key.a, key.b, key.item_a, key.item_b}), std::move(found));
  }
  return {};
}

bool alive(const Bodies& bodies, uint32_t slot) { return slot < bodies.slots() && bodies.has(slot, body_flag::alive); }

/// Compares one body's cell in each column for which `select(field)` is true.
template <class Select>
Found compare_cells(const Bodies& a, const Bodies& b, uint32_t slot, Select select) {
  Found found;
  for_each_column<Bodies>([&]<class Each>(Each /*each*/) {
    const auto& in_a = (a.*Each::field.member)[slot];
    const auto& in_b = (b.*Each::field.member)[slot];
    if (!found && in_a != in_b && select(Each::field)) found = within(Each::field.name, compare(in_a, in_b));
  });
  return found;
}

template <auto... columns>
constexpr auto only_columns = [](const auto& field) { return MemberSet<columns...>::contains(field.member); };

/// What a game can see of a body. Causes come before their effects: a velocity that differs moves the position too.
Found compare_visible(const Bodies& a, const Bodies& b, uint32_t slot) {
  if (alive(a, slot) != alive(b, slot)) return differing("exists", shown_as(alive(a, slot)), shown_as(alive(b, slot)));
  Found found;
  if (a.archetype_of(slot).digest != b.archetype_of(slot).digest)
    found = compare(a.archetype_of(slot).traits, b.archetype_of(slot).traits);
  const auto is_pose = only_columns<&Bodies::angle, &Bodies::elevation, &Bodies::orientation>;
  const auto is_velocity = [&](const auto& field) { return has_field<BodyState>(field.name) && !is_pose(field); };
  if (!found) found = compare_cells(a, b, slot, only_columns<&Bodies::key>);
  if (!found) found = within("enabled", compare(a.has(slot, body_flag::enabled), b.has(slot, body_flag::enabled)));
  if (!found) found = compare_cells(a, b, slot, is_velocity);
  if (!found) found = within("position", compare(fixed(a.origin(slot)), fixed(b.origin(slot))));
  return found ? found : compare_cells(a, b, slot, is_pose);
}

/// What only the engine sees. It also changes in the neighbors of a body that differs, so it says less about the cause.
Found compare_hidden(const Bodies& a, const Bodies& b, uint32_t slot) {
  Found found = within("asleep", compare(a.is_static_or_sleeping(slot), b.is_static_or_sleeping(slot)));
  if (!found) found = compare_cells(a, b, slot, only_columns<&Bodies::calm_ticks, &Bodies::flags>);
  return found ? found : compare_cells(a, b, slot, [](const auto& /*field*/) { return true; });
}

Found about_body(const Bodies& bodies, uint32_t slot, Found found) {
  found->body = bodies.id(slot);
  found->key = bodies.key[slot];
  found->name = bodies.names.of(slot);
  return found;
}

Found compare_bodies(const Bodies& a, const Bodies& b, Found (*compare_slot)(const Bodies&, const Bodies&, uint32_t)) {
  const auto holder = [&](uint32_t slot) -> const Bodies& { return alive(a, slot) ? a : b; };
  std::vector<std::pair<uint64_t, uint32_t>> by_age;
  for (uint32_t slot = 0; slot < std::max(a.slots(), b.slots()); ++slot) {
    if (alive(holder(slot), slot)) by_age.emplace_back(holder(slot).serial[slot], slot);
  }
  sort_items(by_age);
  for (const auto& [serial, slot] : by_age) {
    if (Found found = compare_slot(a, b, slot)) return about_body(holder(slot), slot, std::move(found));
  }
  return {};
}

Found compare_joints(const Joints& a, const Joints& b) {
  const auto used = [](const Joints& of, uint32_t slot) {
    return slot < of.slots.size() && of.slots[slot].serial != 0;
  };
  for (uint32_t slot = 0; slot < std::max(a.slots.size(), b.slots.size()); ++slot) {
    const bool in_a = used(a, slot);
    Found found = within("exists", compare(in_a, used(b, slot)));
    if (!found && in_a) found = compare(a.slots[slot], b.slots[slot]);
    if (!found) continue;
    found->name = (in_a ? a : b).names.of(slot);
    return within("joints[" + std::to_string(slot) + "]", std::move(found));
  }
  return {};
}

Found compare_particles(const Particles& a, const Particles& b) {
  const ParticleSystem unused;
  for (uint32_t slot = 0; slot < std::max(a.slots(), b.slots()); ++slot) {
    const ParticleSystem& in_a = slot < a.slots() ? a.systems[slot] : unused;
    const ParticleSystem& in_b = slot < b.slots() ? b.systems[slot] : unused;
    Found found = compare(in_a, in_b);
    if (!found) continue;
    found->name = (in_a.alive ? in_a : in_b).settings.name;
    return within("particle_systems[" + std::to_string(slot) + "]", std::move(found));
  }
  return {};
}

/// Sorts a list whose order affects nothing, so that only its contents are compared.
template <class T>
std::vector<T> in_order(const std::vector<T>& list) {
  std::multimap<std::string, size_t> places;
  for (size_t at = 0; at < list.size(); ++at) places.emplace(shown_as(list[at]), at);
  std::vector<T> sorted;
  for (const auto& [text, at] : places) sorted.push_back(list[at]);
  return sorted;
}

Found compare_pairs(const State& a, const State& b) {
  Found found;
  for_each_field<Pairs>([&](const auto& field) {
    if (!found) found = within(field.name, compare_tables(a.pairs.*field.member, b.pairs.*field.member));
  });
  if (!found) return found;
  const uint32_t slot = found->body.index;
  found->body = {};
  return alive(a.bodies, slot) ? about_body(a.bodies, slot, std::move(found)) : found;
}

Found compare_rest(State a, State b) {
  for (State* state : {&a, &b}) {
    state->pending_forces = in_order(state->pending_forces);
    state->ignored = in_order(state->ignored);
  }
  return compare(a, b);
}

}  // namespace
}  // namespace detail

std::optional<Difference> first_difference(const World& a, const World& b) {
  using namespace detail;
  const State& first = state_of(a);
  const State& second = state_of(b);
  Found found = compare_bodies(first.bodies, second.bodies, compare_visible);
  // A change of settings wakes bodies and sets their flags. Compare the settings first, to name the cause.
  if (!found) found = within("world", compare(first.settings, second.settings));
  if (!found) found = compare_joints(first.joints, second.joints);
  if (!found) found = compare_bodies(first.bodies, second.bodies, compare_hidden);
  if (!found) found = compare_pairs(first, second);
  if (!found) found = compare_particles(first.particles, second.particles);
  return found ? found : compare_rest(first, second);
}

}  // namespace fixstep
