#include <algorithm>
#include <numeric>

#include "fixstep/decimal.hpp"
#include "fixstep/snapshot.hpp"
#include "io/codec_pairs.hpp"
#include "world/state.hpp"

namespace fixstep {
namespace detail {
namespace {

using Found = std::optional<Difference>;

template <class T>
concept Optional = requires(T value) {
  value.has_value();
};
template <class T>
concept Choice = requires(T value) {
  value.valueless_by_exception();
};
template <class T>
concept List = !std::same_as<T, std::string> && requires(T value) {
  value.data();
};
template <class T>
concept Table = requires(T value) {
  value.first_active();
};

std::string quoted_json(std::string_view text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (static_cast<uint8_t>(letter) < 0x20) {
      json.append(letter < 0x10 ? "\\u000" : "\\u001").push_back("0123456789abcdef"[letter & 15]);
    } else {
      json.append(letter == '"' || letter == '\\' ? "\\" : "").push_back(letter);
    }
  }
  return json + '"';
}

template <class... T>
std::string kind_json(const std::variant<T...>& value) {
  return quoted_json(std::array{Schema<T>::name...}[value.index()]);
}

template <class T>
std::string json(const T& value) {
  if constexpr (std::same_as<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::is_enum_v<T>) {
    return quoted_json(Schema<T>::names[static_cast<size_t>(value)]);
  } else if constexpr (std::same_as<T, Fixed>) {
    return to_string(value);
  } else if constexpr (std::same_as<T, Vec2>) {
    return "[" + json(value.x) + ", " + json(value.y) + "]";
  } else if constexpr (std::same_as<T, std::string>) {
    return quoted_json(value);
  } else if constexpr (Handle<T>) {
    return "[" + json(value.index) + ", " + json(value.generation) + "]";
  } else if constexpr (Optional<T>) {
    return value ? json(*value) : "null";
  } else if constexpr (Choice<T>) {
    const std::string fields = std::visit([](const auto& held) { return json(held); }, value);
    return "{\"type\": " + kind_json(value) + (fields == "{}" ? "" : ", ") + fields.substr(1);
  } else if constexpr (List<T>) {
    std::string text;
    for (const auto& item : value) text += (text.empty() ? "" : ", ") + json(item);
    return "[" + text + "]";
  } else {
    static const T initial{};
    std::string text;
    for_each_field<T>([&](const auto& field) {
      if (equals_default(value.*field.member, initial.*field.member)) return;
      text += (text.empty() ? "" : ", ") + quoted_json(field.name) + ": " + json(value.*field.member);
    });
    return "{" + text + "}";
  }
}

Found differing(std::string field, std::string a, std::string b) {
  return Difference{.field = std::move(field), .value_a = std::move(a), .value_b = std::move(b)};
}

/// Paths are built on the way out, so that equal values cost no text.
Found within(std::string_view name, Found found) {
  // A scene writes these members' keys in the object that holds them.
  if (!found || name == "geometry" || name == "def") return found;
  found->field.insert(0, found->field.empty() || found->field[0] == '[' ? "" : ".").insert(0, name);
  return found;
}

template <class T>
Found compare(const T& a, const T& b);

template <class T>
Found compare_lists(const T& a, const T& b) {
  for (size_t at = 0; at < std::max(a.size(), b.size()); ++at) {
    Found found = at >= a.size()   ? differing("", "null", json(b[at]))
                  : at >= b.size() ? differing("", json(a[at]), "null")
                                   : compare(a[at], b[at]);
    if (found) return within("[" + std::to_string(at) + "]", std::move(found));
  }
  return {};
}

template <class Row>
Found compare_rows(const PairTable<Row>& a, const PairTable<Row>& b, const PairKey& key) {
  const uint32_t in_a = a.find(key);
  const uint32_t in_b = b.find(key);
  if (in_a == none || in_b == none) return differing("exists", json(in_a != none), json(in_b != none));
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
    return within(json(std::array{key.a, key.b, key.item_a, key.item_b}), std::move(found));
  }
  return {};
}

template <class T>
Found compare(const T& a, const T& b) {
  if constexpr (Record<T>) {
    Found found;
    for_each_field<T>([&](const auto& field) {
      if (!found && field.hashed == Hashed::Yes) found = within(field.name, compare(a.*field.member, b.*field.member));
    });
    return found;
  } else if constexpr (Table<T>) {
    return compare_tables(a, b);
  } else if constexpr (List<T>) {
    return compare_lists(a, b);
  } else if constexpr (Choice<T>) {
    if (a.index() != b.index()) return differing("type", kind_json(a), kind_json(b));
    return std::visit([&]<class Held>(const Held& held) { return compare(held, std::get<Held>(b)); }, a);
  } else if constexpr (Optional<T>) {
    if (a && b) return compare(*a, *b);
    return a || b ? differing("", json(a), json(b)) : Found{};
  } else {
    return a == b ? Found{} : differing("", json(a), json(b));
  }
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
  if (alive(a, slot) != alive(b, slot)) return differing("exists", json(alive(a, slot)), json(alive(b, slot)));
  if (a.kind(slot).digest != b.kind(slot).digest) {
    if (Found found = compare(a.kind(slot).traits, b.kind(slot).traits)) return found;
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
    return Hidden{of.resting(slot), of.calm_ticks[slot], of.flags[slot], of.serial[slot], of.generation[slot]};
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
std::vector<T> in_order(std::vector<T> list) {
  std::sort(list.begin(), list.end(), [](const T& a, const T& b) { return json(a) < json(b); });
  return list;
}

Found compare_pairs(const State& a, const State& b) {
  Found found = compare(a.pairs, b.pairs);
  if (!found) return found;
  const uint32_t slot = found->body.index;
  found->body = {};
  return alive(a.bodies, slot) ? about_body(a.bodies, slot, std::move(found)) : found;
}

Found compare_rest(State a, State b) {
  for (State* state : {&a, &b}) {
    state->loads = in_order(state->loads);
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
