#include "lockstep/stream_codec.hpp"

#include "lockstep/varint.hpp"

namespace fixstep::detail::lockstep {
namespace {

// The bits of the first byte. No other message starts with the mark.
constexpr uint8_t stream_mark = 0xE0;
constexpr uint8_t from_host_bit = 1;
constexpr uint8_t probe_bit = 2;
constexpr uint8_t echo_bit = 4;
constexpr uint8_t alarm_bit = 8;  ///< The player is out of step, or has missed ticks.
constexpr uint8_t first_input_bit = 16;

constexpr size_t usual_message_bytes = 64;

/// A tick as its distance from another, which is short.
void put_tick(Bytes& out, uint64_t tick, uint64_t base) {
  put_varint(out, to_zigzag(static_cast<int64_t>(tick - base)));
}
uint64_t read_tick(ByteCursor& in, uint64_t base) { return base + static_cast<uint64_t>(from_zigzag(in.varint())); }

Bytes start_message(const Batch& batch, int bits) {
  Bytes out;
  out.reserve(usual_message_bytes);
  out.push_back(static_cast<uint8_t>(stream_mark | bits));
  put_varint(out, batch.epoch);
  put_varint(out, batch.received);
  put_tick(out, batch.first, batch.received);
  put_varint(out, batch.items.size());
  for (const Bytes& item : batch.items) put_sized(out, item);
  if (!batch.probe) return out;
  out[0] |= probe_bit;
  put_fixed_width(out, batch.probe->sequence, 2);
  out.push_back(batch.probe->loss);
  if (!batch.probe->echo) return out;
  out[0] |= echo_bit;
  put_fixed_width(out, *batch.probe->echo, 2);
  put_varint(out, batch.probe->held_ms);
  return out;
}

Batch read_batch(ByteCursor& in, uint8_t bits) {
  Batch batch;
  batch.epoch = static_cast<uint32_t>(in.varint(UINT32_MAX));
  batch.received = in.varint();
  batch.first = read_tick(in, batch.received);
  // Each item takes a byte at least, so a short message cannot ask for much memory.
  batch.items.resize(static_cast<size_t>(in.varint(std::min(batch_bytes, in.left()))));
  for (Bytes& item : batch.items) {
    const std::span<const uint8_t> bytes = in.sized();
    item.assign(bytes.begin(), bytes.end());
  }
  if ((bits & probe_bit) == 0) return batch;
  Probe probe;
  probe.sequence = static_cast<uint16_t>(in.fixed_width(2));
  probe.loss = in.take(1)[0];
  if ((bits & echo_bit) != 0) {
    probe.echo = static_cast<uint16_t>(in.fixed_width(2));
    probe.held_ms = static_cast<uint16_t>(in.varint(UINT16_MAX));
  }
  batch.probe = probe;
  return batch;
}

Message read_stream_message(ByteCursor& in) {
  const uint8_t bits = in.take(1)[0];
  const bool alarm = (bits & alarm_bit) != 0;
  Batch batch = read_batch(in, bits);
  if ((bits & from_host_bit) == 0) {
    const uint64_t confirmed = read_tick(in, batch.received);
    return Inputs{std::move(batch), confirmed, in.fixed_width(8), alarm};
  }
  Frames frames{std::move(batch), {}, static_cast<int32_t>(from_zigzag(in.varint(UINT32_MAX)))};
  if (alarm) frames.missed = static_cast<uint32_t>(in.varint(UINT32_MAX));
  if ((bits & first_input_bit) != 0) frames.first_input = in.varint();
  return frames;
}

}  // namespace

Bytes encode_stream_message(const Inputs& message) {
  Bytes out = start_message(message.batch, message.out_of_step ? alarm_bit : 0);
  put_tick(out, message.confirmed, message.batch.received);
  put_fixed_width(out, message.hash, 8);
  return out;
}

Bytes encode_stream_message(const Frames& message) {
  Bytes out = start_message(message.batch, from_host_bit | (message.missed != 0 ? alarm_bit : 0) |
                                               (message.first_input ? first_input_bit : 0));
  put_varint(out, to_zigzag(message.lead));
  if (message.missed != 0) put_varint(out, message.missed);
  if (message.first_input) put_varint(out, *message.first_input);
  return out;
}

bool is_stream_message(std::span<const uint8_t> bytes) { return !bytes.empty() && bytes[0] >= stream_mark; }

Message decode_stream_message(std::span<const uint8_t> bytes) {
  ByteCursor in{bytes};
  Message message = read_stream_message(in);
  if (in.left() != 0) throw Error(ErrorCode::BadFile, "", "the message has bytes left over");
  return message;
}

}  // namespace fixstep::detail::lockstep
