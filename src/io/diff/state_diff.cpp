#include <algorithm>
#include <map>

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
  if (form == Form::Variant) return shown_fields(value.held(), "\"type\": " + shown_kind(value));
  if (form == Form::Optional) return value.count() == 0 ? "null" : shown(value.item(0));
  std::string text;
  for (size_t at = 0; at < value.count(); ++at) text += (at == 0 ? "" : ", ") + shown(value.item(at));
  return "[" + text + "]";
}

Found differing(std::string field, std::string a, std::string b) {
  return Difference{.field = std::move(field), .value_a = std::move(a), .value_b = std::move(b)};
}

/// Paths are built on the way out, so that equal values cost no text.
Found within(std::string_view name, Found found) {
  // A scene writes these members' keys in the object that holds them.
  if (!found || name == "geometry" || name == "def" || name == "settings") return found;
  found->field.insert(0, found->field.empty() || found->field[0] == '[' ? "" : ".").insert(0, name);
  return found;
}

Found compare_any(ConstRef a, ConstRef b);

template <class T>
Found compare(const T& a, const T& b) {
  return compare_any(ref_to(a), ref_to(b));
}

Found compare_lists(ConstRef a, ConstRef b) {
  for (size_t at = 0; at < std::max(a.count(), b.count()); ++at) {
    Found found = at >= a.count()   ? differing("", "null", shown(b.item(at)))
                  : at >= b.count() ? differing("", shown(a.item(at)), "null")
                                    : compare_any(a.item(at), b.item(at));
    if (found) return within("[" + std::to_string(at) + "]", std::move(found));
  }
  return {};
}

Found compare_records(ConstRef a, ConstRef b) {
  for (const Layout::Member& field : a.layout.members) {
    if (field.hashed == Hashed::No) continue;
    if (Found found = compare_any(a.member(field), b.member(field))) return within(field.name, std::move(found));
  }
  return {};
}

/// It passes over pair tables, whose rows must be matched by key.
Found compare_any(ConstRef a, ConstRef b) {
  switch (a.layout.form) {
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
  std::sort(keys.begin(), keys.end(), key_before);
  for (const PairKey& key : keys) {
    Found found = compare_rows(a, b, key);
    if (!found) continue;
    found->body.index = key.a;
    return within(shown_as(std::array{key.a, key.b, key.item_a, key.item_b}), std::move(found));
  }
  return {};
}

}  // namespace

/// What a game sees of a body, causes before their effects: a velocity that differs moves the position too.
struct Visible {
  uint64_t key;
  bool enabled;
  Vec2 velocity;
  Fixed angular_velocity;
  Fixed vertical_velocity;
  Vec2 position;
  Fixed angle;
  Fixed elevation;
};

/// What only the engine sees. It changes in the neighbors of a body that differs, so it is the less telling.
struct Hidden {
  bool asleep;
  uint16_t calm_ticks;
  uint8_t flags;
  uint64_t serial;
  uint32_t generation;
};

FIXSTEP_RECORD(Visible, "body", FIXSTEP_FIELD(key), FIXSTEP_FIELD(enabled), FIXSTEP_FIELD(velocity),
               FIXSTEP_FIELD(angular_velocity), FIXSTEP_FIELD(vertical_velocity), FIXSTEP_FIELD(position),
               FIXSTEP_FIELD(angle), FIXSTEP_FIELD(elevation));
FIXSTEP_RECORD(Hidden, "body", FIXSTEP_FIELD(asleep), FIXSTEP_FIELD(calm_ticks), FIXSTEP_FIELD(flags),
               FIXSTEP_FIELD(serial), FIXSTEP_FIELD(generation));

namespace {

bool alive(const Bodies& bodies, uint32_t slot) { return slot < bodies.slots() && bodies.has(slot, body_flag::alive); }

Found compare_visible(const Bodies& a, const Bodies& b, uint32_t slot) {
  if (alive(a, slot) != alive(b, slot)) return differing("exists", shown_as(alive(a, slot)), shown_as(alive(b, slot)));
  if (a.archetype_of(slot).digest != b.archetype_of(slot).digest) {
    if (Found found = compare(a.archetype_of(slot).traits, b.archetype_of(slot).traits)) return found;
  }
  const auto view = [slot](const Bodies& of) {
    return Visible{of.key[slot],
                   of.has(slot, body_flag::enabled),
                   of.velocity[slot],
                   of.angular_velocity[slot],
                   of.vertical_velocity[slot],
                   fixed(of.origin(slot)),
                   of.angle[slot],
                   of.elevation[slot]};
  };
  return compare(view(a), view(b));
}

Found compare_hidden(const Bodies& a, const Bodies& b, uint32_t slot) {
  const auto view = [slot](const Bodies& of) {
    return Hidden{of.is_static_or_sleeping(slot), of.calm_ticks[slot], of.flags[slot], of.serial[slot],
                  of.generation[slot]};
  };
  return compare(view(a), view(b));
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
  std::sort(by_age.begin(), by_age.end());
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

/// For the lists whose order affects nothing.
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
  // A change of settings marks and wakes bodies, so it comes before those traces of it.
  if (!found) found = within("world", compare(first.settings, second.settings));
  if (!found) found = compare_bodies(first.bodies, second.bodies, compare_hidden);
  if (!found) found = compare_joints(first.joints, second.joints);
  if (!found) found = compare_pairs(first, second);
  if (!found) found = compare_particles(first.particles, second.particles);
  return found ? found : compare_rest(first, second);
}

}  // namespace fixstep
