#include <zstd.h>

#include <algorithm>
#include <bit>
#include <new>

#include "io/files/zstd_stream.hpp"

namespace fixstep::detail {
namespace {

/// A frame is checked against its checksum at its end, and a seek decodes from its start.
constexpr uint64_t frame_text_bytes = uint64_t{4} << 20;

// A line is most like the one before, so the window holds a few of the longest. It starts small, since a server keeps
// one for each match.
constexpr int least_window_log = 14;
constexpr int most_window_log = 23;
int window_log_for(size_t line_bytes) {
  return std::clamp(static_cast<int>(std::bit_width(line_bytes)) + 2, least_window_log, most_window_log);
}

size_t checked(size_t result) {
  if (ZSTD_isError(result) != 0) throw Error(ErrorCode::Io, "", "there is too little memory to compress");
  return result;
}

}  // namespace

void ZstdWriter::Free::operator()(ZSTD_CCtx* context) const { ZSTD_freeCCtx(context); }

ZstdWriter::ZstdWriter(uint64_t text_bytes, uint64_t stream_bytes)
    : context_(ZSTD_createCCtx()), text_bytes_(text_bytes), stream_bytes_(stream_bytes) {
  if (!context_) throw std::bad_alloc{};
}

std::string_view ZstdWriter::compress(std::string_view line, bool is_last) {
  out_.clear();
  text_bytes_ += line.size();
  const int window_log = window_log_for(line.size());
  if (window_log > window_log_ || frame_text_bytes_ >= std::max(frame_text_bytes, uint64_t{8} << window_log_))
    end_frame();
  window_log_ = std::max(window_log_, window_log);
  if (text_bytes_ > most_expanded_bytes(stream_bytes_)) pad(text_bytes_);
  if (frame_text_bytes_ == 0) start_frame();
  run(line, false);
  frame_text_bytes_ += line.size();
  if (is_last) {
    end_frame();
    out_ += zstd_end_mark;
  }
  stream_bytes_ += out_.size();
  return out_;
}

void ZstdWriter::start_frame() {
  const auto set = [&](ZSTD_cParameter name, int value) {
    checked(ZSTD_CCtx_setParameter(context_.get(), name, value));
  };
  set(ZSTD_c_checksumFlag, 1);
  set(ZSTD_c_windowLog, window_log_);
  set(ZSTD_c_hashLog, window_log_ - 2);
  set(ZSTD_c_chainLog, window_log_ - 2);
}

// The last block is an empty one of its own, so that `ZstdSource::end_at` can replace it.
void ZstdWriter::end_frame() {
  if (frame_text_bytes_ != 0) run({}, true);
  frame_text_bytes_ = 0;
}

// Thousands of commands that are the same in each tick shrink by more than readers allow. A skippable frame keeps the
// stream within their limit.
void ZstdWriter::pad(uint64_t text_bytes) {
  end_frame();
  uint32_t size = 1 << 14;
  while (text_bytes > most_expanded_bytes(stream_bytes_ + size)) size *= 2;
  out_ += zstd_end_mark.substr(0, 4);
  for (int shift = 0; shift < 32; shift += 8) out_ += static_cast<char>(size >> shift);
  out_.append(size, ' ');
}

void ZstdWriter::run(std::string_view text, bool ends_frame) {
  ZSTD_inBuffer in{text.data(), text.size(), 0};
  for (size_t left = 1; left != 0;) {
    const size_t size = out_.size();
    out_.resize(size + ZSTD_compressBound(in.size - in.pos) + left);
    ZSTD_outBuffer out{out_.data(), out_.size(), size};
    left = checked(ZSTD_compressStream2(context_.get(), &out, &in, ends_frame ? ZSTD_e_end : ZSTD_e_flush));
    out_.resize(out.pos);
  }
}

}  // namespace fixstep::detail
