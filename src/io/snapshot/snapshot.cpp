#include "fixstep/snapshot.hpp"

#include <algorithm>

#include "base/reflect/digest.hpp"
#include "io/binary/codec_bytes.hpp"
#include "io/files/input_file.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "world/commands/body_edits.hpp"

namespace fixstep {
namespace {

// The frame is the same in every version, so that a newer file can be told from a damaged one.
constexpr std::array<uint8_t, 8> magic{0x89, 'F', 'X', 'S', 'N', 'A', 'P', '\n'};
constexpr uint32_t format_version = 1;
constexpr size_t header_size = 24;
constexpr size_t checksum_size = 8;

struct Frame {
  uint32_t simulation = 0;
  std::span<const uint8_t> contents;
};

uint64_t checksum(std::span<const uint8_t> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

[[noreturn]] void refuse(const std::string& cause) { throw Error(ErrorCode::BadFile, "", cause); }

Frame open_frame(std::span<const uint8_t> bytes) {
  if (bytes.empty()) refuse("the snapshot is empty");
  detail::require_file_size(bytes.size(), "");
  if (!std::equal(magic.begin(), magic.begin() + std::min(magic.size(), bytes.size()), bytes.begin())) {
    refuse(detail::was_a_snapshot(bytes) ? "the snapshot is damaged: it was transferred or saved as text, not as binary"
                                         : "not a snapshot");
  }
  if (bytes.size() < header_size + checksum_size) refuse("the snapshot is cut short");

  detail::ByteReader in{bytes.subspan(magic.size())};
  const uint64_t version = in.little_endian(4);
  const auto simulation = static_cast<uint32_t>(in.little_endian(4));
  const uint64_t size = in.little_endian(8);
  const size_t present = bytes.size() - header_size - checksum_size;
  if (size > present) {
    const bool fits_lost_returns =
        size - present <= static_cast<uint64_t>(std::count(bytes.begin() + magic.size(), bytes.end(), '\n'));
    refuse("the snapshot is cut short by " + std::to_string(size - present) + " bytes" +
           (fits_lost_returns ? ", perhaps by a transfer as text" : ""));
  }
  if (size < present) refuse("the snapshot is damaged: it is longer than its header says");
  const std::span<const uint8_t> contents = in.raw(size);
  if (version == 0 || in.little_endian(checksum_size) != checksum(bytes.first(header_size + present))) {
    refuse("the snapshot is damaged: its checksum does not match");
  }
  if (version > format_version) {
    throw Error(ErrorCode::UnsupportedVersion, "",
                "the snapshot has a newer format, version " + std::to_string(version) + "; this build reads up to " +
                    std::to_string(format_version));
  }
  return {simulation, contents};
}

}  // namespace

std::vector<uint8_t> detail::frame_snapshot(std::span<const uint8_t> contents, uint32_t simulation) {
  require_file_size(header_size + contents.size() + checksum_size, "the snapshot");
  ByteWriter out;
  out.raw(magic);
  out.little_endian(format_version, 4);
  out.little_endian(simulation, 4);
  out.little_endian(contents.size(), 8);
  out.raw(contents);
  out.little_endian(checksum(out.bytes()), checksum_size);
  return std::move(out).finish();
}

// A conversion as text may change the first byte and the line break, and add a byte-order mark and zeros.
bool detail::was_a_snapshot(std::span<const uint8_t> bytes) {
  std::string letters;
  for (const uint8_t byte : bytes.first(std::min<size_t>(bytes.size(), 24))) {
    if (byte != 0) letters += static_cast<char>(byte);
  }
  return letters.find("FXSNAP") <= 6 && letters[0] != '{' && letters[0] != '/';
}

std::vector<uint8_t> save_snapshot(const World& world) {
  return detail::frame_snapshot(detail::encode_state(detail::state_of(world)));
}

World load_snapshot(std::span<const uint8_t> bytes) {
  World world;
  load_snapshot(bytes, world);
  return world;
}

void detail::load_snapshot_with(std::span<const uint8_t> bytes, const SnapshotOptions& options, World& world) {
  const Frame frame = open_frame(bytes);
  ByteReader in{frame.contents};
  in.skips_blocks = frame.simulation > simulation_number;
  in.surface_store = options.surfaces;
  in.surface_numbers_left = options.surface_numbers;
  const State state = decode_state(in, options.most_vertices);
  if (!in.skipped_a_block) return restore_state(world, state);
  // The contacts were skipped. A sleeping body is woken through its contacts, so wake them all, or one could stay in
  // mid-air when its support moves.
  World woken;
  restore_state(woken, state);
  wake_all(engine_of(woken));
  restore_state(world, state_of(woken));
}

void load_snapshot(std::span<const uint8_t> bytes, World& world) { detail::load_snapshot_with(bytes, {}, world); }

uint32_t snapshot_simulation(std::span<const uint8_t> bytes) { return open_frame(bytes).simulation; }

}  // namespace fixstep
