#include "fixstep/scene.hpp"

#include <map>

#include "base/reflect/field_constants.hpp"
#include "fixstep/particles.hpp"
#include "io/files/input_file.hpp"
#include "io/files/text_encoding.hpp"
#include "io/json/json_records.hpp"
#include "io/scene/scene_contents.hpp"
#include "io/scene/scene_names.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "world/commands/body_edits.hpp"
#include "world/commands/validate.hpp"

namespace fixstep {
namespace detail {
namespace {

using json::check_at;
using json::Object;
using json::Value;

constexpr uint64_t scene_version = 1;
constexpr uint64_t settle_ticks = 10'000;

void fill_in(BodyDef& body, const BodyDef& defaults) {
  // A body that gives one key of such a set takes no default for the others.
  using ShapeKeys = MemberSet<&BodyDef::shape, &BodyDef::shapes>;
  using InertiaKeys = MemberSet<&BodyDef::inertia, &BodyDef::gyration_radius, &BodyDef::inertia_from_shapes>;
  using MassKeys = MemberSet<&BodyDef::mass, &BodyDef::density>;
  const bool has_shape = body.shape || body.shapes;
  const bool has_inertia = body.inertia || body.gyration_radius || body.inertia_from_shapes;
  const bool has_mass = body.mass || gives_density(body);
  for_each_field<BodyDef>([&](const auto& field) {
    if (body.*field.member || !(defaults.*field.member)) return;
    if (has_shape && ShapeKeys::contains(field.member)) return;
    if (has_inertia && InertiaKeys::contains(field.member)) return;
    if (has_mass && MassKeys::contains(field.member)) return;
    body.*field.member = defaults.*field.member;
  });
}

/// A body's own, or else those that it takes from the defaults.
struct Vertices {
  uint64_t of_shapes = 0;
  uint64_t of_volumes = 0;

  [[nodiscard]] Vertices with(const BodyDef& body) const {
    return {body.shape    ? vertices_in(*body.shape)
            : body.shapes ? vertices_in(*body.shapes)
                          : of_shapes,
            body.volumes ? vertices_in(*body.volumes) : of_volumes};
  }
};

/// A bit for each field of the record that the object gives.
uint64_t given_fields(Value object, const Layout& record) {
  uint64_t given = 0;
  for (size_t place = 0; place < record.members.size(); ++place) {
    if (object.find(record.members[place].name)) given |= uint64_t{1} << place;
  }
  return given;
}

void refuse_key(Value object, std::string_view key, const std::string& cause) {
  if (const std::optional<Value> value = object.find(key)) value->fail(cause, ErrorCode::InvalidValue);
}

void refuse_inner_defaults(Value world) { refuse_key(world, "defaults", "belongs at the top of the scene"); }

/// The record that a command replaces whole in C++, or null. In a scene, such a command changes only the given keys.
const Layout* replaced_record(const Command& command) {
  if (std::holds_alternative<SetWorld>(command)) return &layout_of<WorldSettings>();
  if (std::holds_alternative<SetJoint>(command)) return &layout_of<JointDef>();
  return std::holds_alternative<SetParticleSystem>(command) ? &layout_of<ParticleSettings>() : nullptr;
}

/// The object that an error's `field` starts from: the command, or the body, joint or settings that it holds.
Value owner_of(std::string_view field, Value command) {
  if (field.empty() || command.find(field.substr(0, field.find_first_of(".[")))) return command;
  for (const Value key : command) {
    if (key.value().kind() == json::Kind::Object) return key.value();
  }
  return command;
}

class SceneReader : json::RecordReader {
 public:
  Scene read_scene(Value root) && {
    json::check_format(root, "fixstep-scene", scene_version);
    Object top{root};
    for (const std::string_view key : {"format", "version", "$schema", "description"}) top.take(key);
    const auto world = top.take("world");
    const auto surfaces = top.take("surfaces");
    const auto defaults = top.take("defaults");
    const auto bodies = top.take("bodies");
    const auto joints = top.take("joints");
    const auto particle_systems = top.take("particle_systems");
    const auto commands = top.take("commands");
    const auto queries = top.take("queries");
    const auto run = top.take("run");
    top.finish();

    if (world) read_world(*world);
    if (surfaces) read_surfaces(*surfaces);
    if (defaults) read_defaults(*defaults);
    default_vertices_ = Vertices{}.with(scene_.settings.defaults);
    if (run) read_run(*run);
    check_at(root, [&] { trial_ = World{scene_.settings}; });
    if (bodies) read_bodies(*bodies);
    if (joints) read_joints(*joints);
    if (particle_systems) read_particle_systems(*particle_systems);
    if (commands) read_commands(*commands);
    if (queries) scene_.queries = read_queries(*this, *queries);
    return SceneContents::wrap(contents_);
  }

 private:
  void read_handle(Value value, Ref out) override {
    if (out.is<BodyId>()) {
      out.as<BodyId>() = {body_names_.use(value), 1};
    } else if (out.is<JointId>()) {
      out.as<JointId>() = {joint_names_.use(value), 1};
    } else if (out.is<ParticleSystemId>()) {
      out.as<ParticleSystemId>() = {system_names_.use(value), 1};
    } else {
      RecordReader::read_handle(value, out);
    }
  }

  Geometry3D find_surface(Value name) override {
    const auto found = surfaces_.find(json::read_text(name));
    if (found != surfaces_.end()) return found->second;
    std::vector<std::string_view> names;
    for (const auto& [each, surface] : surfaces_) names.push_back(each);
    name.fail(
        "nothing in \"surfaces\" is named " + json::quote_short(name.text()) + json::suggestion(name.text(), names),
        ErrorCode::InvalidValue);
  }

  void read_surfaces(Value value) {
    value.expect(json::Kind::Object, "an object, with a name for each mesh or heightmap");
    for (const Value name : value) {
      Geometry3D surface;
      read(name.value(), surface);
      if (SurfaceFacts::of(surface).numbers == 0)
        name.value().fail("must be a mesh or a heightmap", ErrorCode::InvalidValue);
      if (!surfaces_.emplace(name.text(), std::move(surface)).second)
        name.fail("the key is repeated", ErrorCode::Duplicate);
    }
  }

  void read_world(Value value) {
    static constexpr auto names = std::to_array<std::string_view>({"crowd", "flick", "rigid"});
    static constexpr std::array makers{presets::crowd, presets::flick, presets::rigid};
    Object object{value};
    refuse_inner_defaults(value);
    if (const auto preset = object.take("preset")) scene_.settings = makers[json::read_choice(*preset, names)]();
    read_keys(object, scene_.settings);
    object.finish();
    check_at(value, [&] { validate(scene_.settings); });
  }

  void read_defaults(Value value) {
    BodyDef defaults;
    read(value, defaults);
    for (const std::string_view key : {"name", "key"}) refuse_key(value, key, "is unique, so it has no default");
    check_at(value, [&] { validate(defaults); });
    fill_in(defaults, scene_.settings.defaults);
    scene_.settings.defaults = std::move(defaults);
  }

  void read_run(Value value) {
    Object object{value};
    if (const auto until = object.take("until_settled")) read(*until, scene_.run.until_settled);
    if (scene_.run.until_settled) scene_.run.ticks = settle_ticks;
    if (const auto ticks = object.take("ticks")) scene_.run.ticks = json::read_unsigned(*ticks, limits::ticks);
    object.finish();
  }

  void read_bodies(Value list) {
    scene_.bodies.reserve(json::read_list_size(list, limits::bodies));
    for (const Value item : list) {
      read(item, scene_.bodies.emplace_back());
      add_vertices(scene_.bodies.back(), item);
    }
    auto next = scene_.bodies.begin();
    for (const Value item : list) {
      BodyDef& body = *next++;
      fill_in(body, scene_.settings.defaults);
      body_names_.add(body.name.value_or(""), item);
      check_at(item, [&] { trial_bodies_.push_back(trial_.add(body)); });
    }
  }

  /// Counts vertices before the default shapes are copied into the body: a short file of `{}` bodies could fill memory.
  void add_vertices(const BodyDef& body, Value item) {
    const Vertices more = default_vertices_.with(body);
    vertices_ += more.of_shapes + more.of_volumes;
    if (vertices_ <= limits::vertices) return;
    item.fail("the scene has more than the limit of " + std::to_string(limits::vertices) + " vertices",
              ErrorCode::LimitExceeded);
  }

  void read_joints(Value list) {
    scene_.joints.reserve(json::read_list_size(list, limits::joints));
    for (const Value item : list) {
      JointDef& joint = scene_.joints.emplace_back();
      read(item, joint);
      body_names_.check();
      joint_names_.add(joint.name, item);
      check_at(item, [&] { trial_.add_joint(with_bodies(joint, trial_bodies_)); });
    }
  }

  void read_particle_systems(Value list) {
    scene_.particle_systems.reserve(json::read_list_size(list, limits::particle_systems));
    for (const Value item : list) {
      ParticleSystemDef& system = scene_.particle_systems.emplace_back();
      read(item, system);
      body_names_.check();
      system_names_.add(system.settings.name, item);
      check_at(item, [&] { add_particle_system(trial_, with_bodies(system, trial_bodies_)); });
    }
  }

  void read_commands(Value list) {
    CommandStore& store = scene_.commands;
    store.entries.reserve(json::read_list_size(list, limits::commands));
    std::vector<Value> places;
    for (const Value item : list) {
      read_command(item, store);
      places.push_back(item);
    }
    body_names_.check();
    joint_names_.check();
    system_names_.check();
    store.sort();
    for (CommandStore::Large& large : store.large) {
      if (auto* add = std::get_if<AddBody>(&large.command)) fill_in(add->body, scene_.settings.defaults);
    }

    std::vector<BodyId> bodies(scene_.body_names.size());
    std::vector<JointId> joints(scene_.joint_names.size());
    for (const CommandStore::Entry& entry : store.entries) {
      try {
        try_command(entry, bodies, joints);
      } catch (const Error& error) {
        owner_of(error.field(), places[entry.place]).fail(error);
      }
    }
  }

  void read_command(Value item, CommandStore& store) {
    Object object{item};
    const auto tick = object.need("tick");
    Command command;
    read_keys(object, command);
    object.finish();

    if (const auto* add = std::get_if<AddBody>(&command)) add_vertices(add->body, item);
    const Ref held = ref_to(command).held();
    for (const Layout::Member& field : held.layout.members) define_name(held.member(field));

    uint64_t given = 0;
    if (const Layout* record = replaced_record(command)) {
      // It is not whole until the keys that it leaves out are filled in, so `try_command` checks it.
      if (std::holds_alternative<SetWorld>(command)) refuse_inner_defaults(*item.find("value"));
      given = given_fields(*item.find("value"), *record);
    } else {
      check_at(item, [&] { validate(command); });
    }
    store.add(json::read_unsigned(*tick, limits::ticks), std::move(command), given);
    if (store.large.size() > CommandStore::most_large) {
      item.fail("more than " + std::to_string(CommandStore::most_large) +
                    " commands hold a body, a joint, settings or a list",
                ErrorCode::LimitExceeded);
    }
  }

  /// If a command's field is a definition, other commands may refer to its name.
  void define_name(ConstRef value) {
    if (value.layout.form != Form::Record) return;
    if (value.is<BodyDef>()) body_names_.define(value.as<BodyDef>().name.value_or(""));
    if (value.is<JointDef>()) joint_names_.define(value.as<JointDef>().name);
    if (value.is<ParticleSettings>()) system_names_.define(value.as<ParticleSettings>().name);
    if (value.is<ParticleSystemDef>()) system_names_.define(value.as<ParticleSystemDef>().settings.name);
  }

  /// Applies a command to the trial world. That world never steps, so this skips the commands that would wait in it for
  /// a step, and forgives errors that a step could remove: a joint may break, and bodies move.
  void try_command(const CommandStore::Entry& entry, std::vector<BodyId>& bodies, std::vector<JointId>& joints) {
    const Command command = scene_.commands.command(entry);
    const bool piles_up = std::holds_alternative<ApplyForce>(command) || std::holds_alternative<ApplyTorque>(command) ||
                          std::holds_alternative<IgnorePair>(command);
    if (piles_up) return;
    const auto* add = std::get_if<AddJoint>(&command);
    if (const JointId namesake = add != nullptr ? trial_.find_joint(add->joint.name) : JointId{}) {
      const JointDef earlier = trial_.definition(namesake);
      if (earlier.break_force || earlier.break_torque) trial_.remove(namesake);
    }
    try {
      play_entry(scene_, entry, bodies, joints, trial_);
    } catch (const Error& error) {
      const bool follows_positions = add != nullptr && !add->joint.length && error.field().ends_with("length");
      if (!follows_positions) throw;
    }
  }

  std::shared_ptr<SceneContents> contents_ = std::make_shared<SceneContents>();
  SceneContents& scene_ = *contents_;
  uint64_t vertices_ = 0;
  Vertices default_vertices_;
  std::map<std::string_view, Geometry3D> surfaces_;
  SceneNames body_names_{"body", scene_.body_names};
  SceneNames joint_names_{"joint", scene_.joint_names};
  SceneNames system_names_{"particle system", scene_.particle_system_names};
  /// Gets every body and command and never steps, so that what the engine refuses is found while its place is known.
  World trial_;
  std::vector<BodyId> trial_bodies_;
};

Scene read_scene(std::string bytes, const std::string& source) {
  if (was_a_snapshot(as_bytes(bytes))) throw Error(ErrorCode::BadFile, source, "is a snapshot, not a scene");
  if (bytes.starts_with(R"({"format":"fixstep-replay")")) {
    throw Error(ErrorCode::BadFile, source, "is a replay, not a scene");
  }
  json::Document document{source};
  return SceneReader{}.read_scene(document.parse(to_utf8(std::move(bytes), source)));
}

}  // namespace
}  // namespace detail

Scene::Scene(std::shared_ptr<const detail::SceneContents> contents)
    : contents_(std::move(contents)), run_(contents_->run) {}

const WorldSettings& Scene::settings() const { return contents_->settings; }

Scene parse_scene(std::string_view text, std::string_view source) {
  detail::require_file_size(text.size(), std::string(source));
  return detail::read_scene(std::string(text), std::string(source));
}

Scene load_scene(const std::filesystem::path& file) {
  return detail::read_scene(detail::read_file(file), detail::path_text(file));
}

}  // namespace fixstep
