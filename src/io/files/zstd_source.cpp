#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>

#include "base/reflect/digest.hpp"
#include "io/files/zstd_stream.hpp"

namespace fixstep::detail {
namespace {

constexpr size_t block_header_bytes = 3;
constexpr std::string_view empty_last_block{"\1\0\0", block_header_bytes};
/// As in the zstd command, which needs an option of its own for more.
constexpr int window_log_limit = 27;

}  // namespace

bool starts_as_zstd(std::string_view bytes) {
  const bool skippable = bytes.size() >= 4 && (bytes[0] & 0xF0) == 0x50 && bytes.substr(1, 3) == "\x2A\x4D\x18";
  return skippable || bytes.starts_with("\x28\xB5\x2F\xFD");
}

void ZstdSource::Free::operator()(ZSTD_DCtx* context) const { ZSTD_freeDCtx(context); }

ZstdSource::ZstdSource(std::unique_ptr<ByteSource> stream, std::string start, std::string name)
    : stream_(std::move(stream)),
      name_(std::move(name)),
      context_(ZSTD_createDCtx()),
      input_(std::move(start)),
      block_(ZSTD_BLOCKSIZE_MAX + 1, '\0') {
  if (!context_) throw std::bad_alloc{};
  ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, window_log_limit);
}

bool ZstdSource::read(std::string& out) {
  const size_t before = out.size();
  while (out.size() - before < block_size) {
    const std::optional<std::string_view> text = decode_piece();
    if (!text) break;
    if (at_.text <= skip_to_) continue;
    out += text->substr(text->size() - static_cast<size_t>(std::min<uint64_t>(text->size(), at_.text - skip_to_)));
  }
  return out.size() > before;
}

bool ZstdSource::seek(uint64_t offset) {
  const Position frame = frame_before(offset);
  skip_to_ = offset;
  return (frame.text <= at_.text && at_.text <= offset) || restart_at(frame);
}

std::optional<StreamEnd> ZstdSource::end_at(uint64_t text_bytes) {
  const Position frame = frame_before(text_bytes);
  if (frame.text == text_bytes) return StreamEnd{frame.stream};
  if (!restart_at(frame)) return {};
  XXH64_state_t checksum;
  XXH64_reset(&checksum, 0);
  while (at_.text < text_bytes) {
    const std::optional<std::string_view> text = decode_piece();
    if (!text) return {};
    XXH64_update(&checksum, text->data(), text->size());
  }
  if (at_.text != text_bytes || wanted_ != block_header_bytes || !takes(empty_last_block)) return {};
  StreamEnd end{at_.stream, std::string{empty_last_block}};
  if (wanted_ == 0) return end;
  for (int shift = 0; shift < 32; shift += 8) end.closing += static_cast<char>(XXH64_digest(&checksum) >> shift);
  if (!takes(std::string_view{end.closing}.substr(block_header_bytes)) || wanted_ != 0) return {};
  return end;
}

ZstdSource::Position ZstdSource::frame_before(uint64_t text_offset) const {
  const auto is_before = [&](const Position& frame) { return frame.text <= text_offset; };
  return *(std::partition_point(frames_.begin(), frames_.end(), is_before) - 1);
}

bool ZstdSource::restart_at(Position frame) {
  if (!stream_->seek(frame.stream)) return false;
  ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only);
  input_.clear();
  used_ = 0;
  wanted_ = 0;
  at_ = frame;
  stopped_ = false;
  return true;
}

std::optional<std::string_view> ZstdSource::decode_piece() {
  if (error_) throw Error(*error_);
  if (stopped_) return {};
  // The hint covers a block and the header of the next. Without that header, a piece never crosses a block's end.
  const size_t hinted = wanted_ > block_header_bytes ? wanted_ - block_header_bytes : wanted_;
  const size_t size = std::clamp<size_t>(hinted, 1, ZSTD_BLOCKSIZE_MAX);
  const bool in_frame = wanted_ != 0;
  const auto stop = [&] {
    stopped_ = true;
    cut_ = in_frame;
    return std::nullopt;
  };
  if (!buffer_input(size)) {
    if (in_frame && input_.ends_with(zstd_end_mark)) fail(ErrorCode::BadFile, "is damaged: a block has a wrong length");
    return stop();
  }

  ZSTD_inBuffer in{input_.data() + used_, size, 0};
  ZSTD_outBuffer out{block_.data(), block_.size(), 0};
  wanted_ = ZSTD_decompressStream(context_.get(), &out, &in);
  if (ZSTD_isError(wanted_) != 0) {
    const ZSTD_ErrorCode code = ZSTD_getErrorCode(wanted_);
    if (code == ZSTD_error_memory_allocation) fail(ErrorCode::LimitExceeded, "needs more memory than there is");
    if (code == ZSTD_error_frameParameter_windowTooLarge)
      fail(ErrorCode::LimitExceeded, "is compressed with a window past the limit of 128 MiB");
    // After a power cut, some file systems fill the unwritten end of a file with zeros.
    if (only_zeros_from(used_ + size - 1)) return stop();
    fail(ErrorCode::BadFile, code == ZSTD_error_checksum_wrong
                                 ? "is damaged: the compressed data does not match its checksum"
                                 : "is damaged: it cannot be decompressed after byte " + std::to_string(at_.stream));
  }
  used_ += in.pos;
  at_ = {at_.stream + in.pos, at_.text + out.pos};
  if (at_.text > most_expanded_bytes(at_.stream))
    fail(ErrorCode::LimitExceeded, "expands to more than the limit of 4096 times its size, plus 64 MiB");
  if (wanted_ == 0 && at_.text > frames_.back().text) frames_.push_back(at_);
  return std::string_view{block_.data(), out.pos};
}

bool ZstdSource::buffer_input(size_t size) {
  while (input_.size() - used_ < size) {
    const size_t spent = used_ - std::min(used_, zstd_end_mark.size());
    input_.erase(0, spent);
    used_ -= spent;
    if (!stream_->read(input_)) return false;
  }
  return true;
}

bool ZstdSource::only_zeros_from(size_t offset) {
  for (; input_.find_first_not_of('\0', offset) == std::string::npos; offset = 0) {
    input_.clear();
    if (!stream_->read(input_)) return true;
  }
  return false;
}

bool ZstdSource::takes(std::string_view bytes) {
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  ZSTD_outBuffer out{block_.data(), block_.size(), 0};
  wanted_ = ZSTD_decompressStream(context_.get(), &out, &in);
  at_.text = UINT64_MAX;  // The decoder has left the stream, so any seek restarts it.
  return ZSTD_isError(wanted_) == 0 && out.pos == 0;
}

void ZstdSource::fail(ErrorCode code, const std::string& cause) { throw Error(error_.emplace(code, name_, cause)); }

}  // namespace fixstep::detail
