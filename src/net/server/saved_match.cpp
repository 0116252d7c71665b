#include "net/server/saved_match.hpp"

#include "fixstep/checkpoint.hpp"
#include "lockstep/varint.hpp"

namespace fixstep::detail::net {
namespace {

constexpr uint64_t saved_match_version = 1;

}  // namespace

Bytes encode_saved_match(const SavedMatch& match) {
  Bytes bytes;
  lockstep::put_varint(bytes, saved_match_version);
  lockstep::put_text(bytes, match.label);
  lockstep::put_varint(bytes, match.port);
  lockstep::put_varint(bytes, match.websocket_port);
  lockstep::put_sized(bytes, match.seats);
  lockstep::put_fixed_width(bytes, hash_bytes(bytes), sizeof(uint64_t));
  return bytes;
}

SavedMatch decode_saved_match(std::span<const uint8_t> bytes) {
  lockstep::ByteCursor cursor{bytes};
  if (cursor.varint() != saved_match_version)
    throw Error(ErrorCode::UnsupportedVersion, "", "is damaged, or is of a later release");
  SavedMatch match{std::string{cursor.text()}};
  match.port = static_cast<uint16_t>(cursor.varint(UINT16_MAX));
  match.websocket_port = static_cast<uint16_t>(cursor.varint(UINT16_MAX));
  const std::span<const uint8_t> seats = cursor.sized();
  match.seats.assign(seats.begin(), seats.end());
  const uint64_t hash = hash_bytes(bytes.first(bytes.size() - cursor.left()));
  if (cursor.fixed_width(sizeof hash) != hash || cursor.left() != 0) throw Error(ErrorCode::BadFile, "", "is damaged");
  return match;
}

}  // namespace fixstep::detail::net
