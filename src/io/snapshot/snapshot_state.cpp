#include "io/snapshot/snapshot_state.hpp"

#include <map>

#include "base/reflect/columns.hpp"
#include "io/binary/codec_pairs.hpp"
#include "world/commands/body_edits.hpp"
#include "world/commands/validate.hpp"

namespace fixstep::detail {

FIXSTEP_RECORD(Tables, "tables", FIXSTEP_FIELD(traits), FIXSTEP_FIELD(body_traits), FIXSTEP_FIELD(body_names),
               FIXSTEP_FIELD(joint_names));

namespace {

std::vector<std::string> list_names(const Names& names, size_t slots) {
  std::vector<std::string> list;
  for (uint32_t slot = 0; slot < slots; ++slot) {
    if (names.of(slot).empty()) continue;
    list.resize(slot);
    list.emplace_back(names.of(slot));
  }
  return list;
}

Tables list_tables(const State& state) {
  const Bodies& bodies = state.bodies;
  Tables tables;
  std::map<uint32_t, uint32_t> places{{none, 0}};
  for (const uint32_t archetype : bodies.archetype) {
    const auto [entry, first_use] = places.try_emplace(archetype, static_cast<uint32_t>(places.size()));
    if (first_use) tables.traits.push_back(bodies.archetypes[archetype].traits);
    tables.body_traits.push_back(entry->second);
  }
  tables.body_names = list_names(bodies.names, bodies.slots());
  tables.joint_names = list_names(state.joints.names, state.joints.slots.size());
  return tables;
}

/// Runs one of the API's checks, and rethrows its Error as BadFile.
template <class Check>
void checking(const std::string& place, Check check) {
  try {
    check();
  } catch (const Error& error) {
    throw Error(ErrorCode::BadFile, error.field().empty() ? place : place + "." + error.field(), error.cause());
  }
}

void check_traits_in_use(const Tables& tables, uint32_t slots, uint64_t most_vertices) {
  if (tables.body_traits.size() != slots) throw Error(ErrorCode::BadFile, "body_traits", "has the wrong length");
  std::vector<uint64_t> vertices{0};
  for (const Traits& traits : tables.traits) vertices.push_back(vertices_in(traits));
  uint64_t total = 0;
  for (const uint32_t place : tables.body_traits) {
    if (place >= vertices.size()) throw Error(ErrorCode::BadFile, "body_traits", "names traits that do not exist");
    total += vertices[place];
    if (total > most_vertices)
      throw Error(ErrorCode::LimitExceeded, "shapes",
                  "there are more than the limit of " + std::to_string(most_vertices) + " vertices");
  }
}

/// An Archetype assumes valid traits, so they are first validated as a BodyDef.
void install_traits(const Tables& tables, const Timing& timing, Bodies& bodies) {
  std::vector<bool> checked(tables.traits.size() + 1);
  for (const uint32_t place : tables.body_traits) {
    if (place != 0 && !checked[place]) checking("traits", [&] { validate(definition_of(tables.traits[place - 1])); });
    checked[place] = true;
  }
  for (const uint32_t place : tables.body_traits) {
    checking("traits", [&] {
      bodies.archetype.push_back(place == 0 ? none : bodies.archetypes.acquire(tables.traits[place - 1], timing));
    });
  }
}

template <class Exists>
void install_names(const std::vector<std::string>& list, const char* field, Names& names, Exists exists) {
  for (uint32_t slot = 0; slot < list.size(); ++slot) {
    const std::string& name = list[slot];
    if (name.empty()) continue;
    if (!exists(slot)) throw Error(ErrorCode::BadFile, field, "names an unused slot");
    checking(field, [&] { validate(BodyDef{.name = name}); });
    if (names.find(name) != none) throw Error(ErrorCode::BadFile, field, "a name appears twice");
    names.set(slot, name);
  }
}

}  // namespace

std::vector<uint8_t> encode_state(const State& state, SurfaceNames* surfaces) {
  const Tables tables = list_tables(state);
  ByteWriter out;
  out.surface_names = surfaces;
  write_value(out, ref_to(state));
  write_value(out, ref_to(tables));
  return std::move(out).finish();
}

uint64_t vertices_in(const State& state) {
  uint64_t count = 0;
  for (const uint32_t archetype : state.bodies.archetype) {
    if (archetype != none) count += vertices_in(state.bodies.archetypes[archetype].traits);
  }
  return count;
}

State decode_state(ByteReader& in, uint64_t most_vertices) {
  State state;
  Tables tables;
  read_value(in, ref_to(state));
  read_value(in, ref_to(tables));
  in.finish();
  fill_omitted_columns(state.bodies, state.bodies.slots());
  checking("settings", [&] { validate(state.settings); });
  check_traits_in_use(tables, state.bodies.slots(), most_vertices);
  install_traits(tables, Timing{state.settings}, state.bodies);
  check_counters(state);
  check_state(state);

  Bodies& bodies = state.bodies;
  Joints& joints = state.joints;
  install_names(tables.body_names, "body_names", bodies.names,
                [&](uint32_t slot) { return slot < bodies.slots() && bodies.has(slot, body_flag::alive); });
  install_names(tables.joint_names, "joint_names", joints.names,
                [&](uint32_t slot) { return slot < joints.slots.size() && joints.slots[slot].serial != 0; });

  // Calls `check_loaded` and `rebuild_derived` on each member of the state that has them.
  for_each_field<State>([&](const auto& field) {
    auto& member = state.*field.member;
    if constexpr (requires { member.check_loaded(); })
      checking(std::string{field.name}, [&] { member.check_loaded(); });
    if constexpr (requires { member.rebuild_derived(); }) member.rebuild_derived();
  });
  check_parked_pairs(state);
  return state;
}

template const Layout& layout_of<State>();
template const Layout& layout_of<Tables>();

}  // namespace fixstep::detail
