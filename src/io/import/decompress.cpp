#include "io/import/decompress.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <new>

#include "fixstep/error.hpp"

namespace fixstep::detail {
namespace {

struct Expansion {
  size_t bytes;
  bool finished;
};

[[noreturn]] void refuse_stream(const std::string& cause) {
  throw Error(ErrorCode::BadFile, "", "the compressed data " + cause);
}

/// `expand` fills what it can of the room that it is given.
template <class Expand>
std::vector<uint8_t> expand_to(size_t size, Expand expand) {
  constexpr size_t first_room = size_t{1} << 16;
  std::vector<uint8_t> out;
  size_t filled = 0;
  for (bool finished = false; !finished && filled <= size;) {
    out.resize(std::min(std::max(2 * filled, first_room), size + 1));
    const Expansion step = expand(std::span{out}.subspan(filled));
    filled += step.bytes;
    finished = step.finished;
    if (!finished && filled < out.size()) refuse_stream("is cut short");
  }
  if (filled != size)
    refuse_stream((filled < size ? "holds fewer than " : "holds more than ") + std::to_string(size) + " bytes");
  out.resize(size);
  return out;
}

std::vector<uint8_t> expand_deflate(std::span<const uint8_t> bytes, size_t size) {
  constexpr int either_wrapper = 32;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + either_wrapper) != Z_OK) throw std::bad_alloc{};
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner{&stream, inflateEnd};
  stream.next_in = bytes.data();
  stream.avail_in = static_cast<uInt>(bytes.size());
  return expand_to(size, [&](std::span<uint8_t> room) {
    stream.next_out = room.data();
    stream.avail_out = static_cast<uInt>(room.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc{};
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) refuse_stream("is damaged");
    return Expansion{room.size() - stream.avail_out, status == Z_STREAM_END};
  });
}

std::vector<uint8_t> expand_zstd(std::span<const uint8_t> bytes, size_t size) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{ZSTD_createDCtx(), ZSTD_freeDCtx};
  if (!context) throw std::bad_alloc{};
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  return expand_to(size, [&](std::span<uint8_t> room) {
    ZSTD_outBuffer out{room.data(), room.size(), 0};
    const size_t hint = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(hint) != 0) refuse_stream("is damaged");
    return Expansion{out.pos, hint == 0};
  });
}

}  // namespace

std::vector<uint8_t> decompress(std::span<const uint8_t> bytes, Compression compression, size_t size) {
  return compression == Compression::Zstd ? expand_zstd(bytes, size) : expand_deflate(bytes, size);
}

}  // namespace fixstep::detail
