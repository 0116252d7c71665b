#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "fixstep/error.hpp"
#include "io/files/byte_source.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

// Text as a Zstandard stream (RFC 8878): frames, each made of blocks and ending in a checksum.
namespace fixstep::detail {

/// The most text that so many compressed bytes may hold.
constexpr uint64_t most_expanded_bytes(uint64_t compressed) { return (uint64_t{64} << 20) + 4096 * compressed; }

/// A skippable frame that ends a finished stream. If a decoder takes it for part of a block, that block's length is
/// damaged, which would otherwise look like a cut.
inline constexpr std::string_view zstd_end_mark{"\x50\x2A\x4D\x18\x04\0\0\0done", 12};

/// How to append to a stream: keep so many bytes, and write `closing` to end the frame that is open.
struct StreamEnd {
  uint64_t keep_bytes = 0;
  std::string closing{};
};

bool starts_as_zstd(std::string_view bytes);

/// Compresses line by line. Each line ends a block, so a stream that is cut keeps every whole line.
class ZstdWriter {
 public:
  /// The sizes are those of the stream that it appends to.
  ZstdWriter(uint64_t text_bytes, uint64_t stream_bytes);

  /// The bytes to write for the line. They are valid until the next call.
  std::string_view compress(std::string_view line, bool is_last);

 private:
  struct Free {
    void operator()(ZSTD_CCtx_s* context) const;
  };

  void start_frame();
  void end_frame();
  void pad(uint64_t text_bytes);
  void run(std::string_view text, bool ends_frame);

  std::unique_ptr<ZSTD_CCtx_s, Free> context_;
  std::string out_;
  uint64_t text_bytes_;
  uint64_t stream_bytes_;
  uint64_t frame_text_bytes_ = 0;
  int window_log_ = 0;
};

/// The text of a stream, which may be cut. It throws Error for damage, and for a stream that expands past the limits.
class ZstdSource final : public ByteSource {
 public:
  /// `start` is what has been read from `stream` already, and `name` is for errors.
  ZstdSource(std::unique_ptr<ByteSource> stream, std::string start, std::string name);

  bool read(std::string& out) override;
  bool seek(uint64_t offset) override;

  /// Whether reading has come to the end of the stream inside a frame.
  [[nodiscard]] bool is_cut() const { return cut_; }
  /// How to drop all but the first `text_bytes`, which have been read. Empty if no block ends there. Seek afterwards.
  std::optional<StreamEnd> end_at(uint64_t text_bytes);

 private:
  struct Free {
    void operator()(ZSTD_DCtx_s* context) const;
  };
  struct Position {
    uint64_t stream = 0;
    uint64_t text = 0;
  };

  [[nodiscard]] Position frame_before(uint64_t text_offset) const;
  bool restart_at(Position frame);
  /// Decodes at most one block. Empty at the end of the stream.
  std::optional<std::string_view> decode_piece();
  bool buffer_input(size_t size);
  bool only_zeros_from(size_t offset);
  /// Whether the decoder takes these bytes, and gives no text for them.
  bool takes(std::string_view bytes);
  [[noreturn]] void fail(ErrorCode code, const std::string& cause);

  std::unique_ptr<ByteSource> stream_;
  std::string name_;
  std::unique_ptr<ZSTD_DCtx_s, Free> context_;
  std::string input_;
  size_t used_ = 0;
  std::string block_;
  size_t wanted_ = 0;  ///< The decoder's hint at how many bytes to give it next. 0 between frames.
  Position at_;
  uint64_t skip_to_ = 0;
  std::vector<Position> frames_{{}};  ///< Where they start, as far as they have been read.
  bool stopped_ = false;
  bool cut_ = false;
  std::optional<Error> error_;
};

}  // namespace fixstep::detail
