#pragma once

#include <string>
#include <unordered_map>

#include "fixstep/world.hpp"
#include "io/json/json_write.hpp"

// The parts that subcommands' reports share. A report is built as JSON, and the readable form is made from that.
namespace fixstep::cli {

using detail::json::hash_text;
using detail::json::Writer;

/// Prints an object as one line of JSON, or else as a line for each key and a row for each item of a list.
void print_report(std::string json, bool as_json);

/// A name, or null for an empty one.
void write_name(Writer& out, std::string_view name);
/// The list of all bodies' states. With `most`, it lists at most that many, and no static body.
void write_bodies(Writer& out, const World& world, size_t most = SIZE_MAX);

/// Valid until the world changes.
std::span<const Volume> volumes_of(const World& world, BodyId body);
/// The type and the counts of a mesh or a heightmap, into an object that is open.
void write_surface_size(Writer& out, const Geometry3D& surface);

/// Collects a world's events as JSON. It remembers names, since an event may be about what has been removed.
class EventLog : Observer {
 public:
  explicit EventLog(World& world);
  EventLog(const EventLog&) = delete;
  EventLog& operator=(const EventLog&) = delete;
  ~EventLog() override { world_.detach(*this); }

  /// Adds the last step's events.
  void collect();
  /// Returns the JSON list of all the events.
  std::string finish() { return out_.close(']').take(); }

 private:
  void on_command(const World& world, const Command& command, std::optional<uint64_t> due) override;
  void note_names();
  void write_side(const std::string& side, const ShapeRef& shape);

  World& world_;
  Writer out_;
  std::unordered_map<uint64_t, std::string> body_names_;
  std::unordered_map<uint64_t, std::string> joint_names_;
};

}  // namespace fixstep::cli
