#include "lockstep/saved_seats.hpp"

#include "fixstep/checkpoint.hpp"
#include "lockstep/varint.hpp"

namespace fixstep::detail::lockstep {
namespace {

constexpr uint64_t seats_version = 1;
constexpr size_t seats_hash_bytes = 8;

}  // namespace

void write_seats(const SavedSeats& saved, Bytes& bytes) {
  bytes.clear();
  put_varint(bytes, seats_version);
  for (const bool flag : {saved.started, saved.paused}) put_varint(bytes, flag);
  put_text(bytes, saved.spectator_token);
  put_varint(bytes, saved.seats.size());
  for (const SavedSeat& seat : saved.seats) {
    put_text(bytes, seat.token);
    put_text(bytes, seat.closed);
    put_varint(bytes, seat.input_delay);
    for (const bool flag : {seat.given_out, seat.reserved, seat.connected}) put_varint(bytes, flag);
  }
  put_fixed_width(bytes, hash_bytes(bytes), seats_hash_bytes);
}

SavedSeats read_seats(std::span<const uint8_t> bytes) {
  const std::span<const uint8_t> body = bytes.first(bytes.size() - std::min(bytes.size(), seats_hash_bytes));
  if (body.empty() || ByteCursor{bytes.last(seats_hash_bytes)}.fixed_width(seats_hash_bytes) != hash_bytes(body))
    throw Error(ErrorCode::BadFile, "seats", "the bytes are damaged, or are not saved seats");
  ByteCursor in{body};
  if (in.varint() != seats_version) throw Error(ErrorCode::UnsupportedVersion, "seats", "are of a later version");
  const auto flag = [&] { return in.varint(1) != 0; };
  SavedSeats saved{flag(), flag(), in.text()};
  saved.seats.resize(static_cast<size_t>(in.varint(max_players)));
  for (SavedSeat& seat : saved.seats) {
    seat.token = in.text();
    seat.closed = in.text();
    seat.input_delay = static_cast<uint32_t>(in.varint(max_ticks_ahead));
    for (bool* const field : {&seat.given_out, &seat.reserved, &seat.connected}) *field = flag();
  }
  if (in.left() != 0) throw Error(ErrorCode::BadFile, "seats", "there are bytes after the last seat");
  return saved;
}

}  // namespace fixstep::detail::lockstep
