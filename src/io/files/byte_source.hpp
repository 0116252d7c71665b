#pragma once

#include <cstdint>
#include <string>

namespace fixstep::detail {

/// Bytes that are read a block at a time: from a stream, from memory, or out of a compressed source.
class ByteSource {
 public:
  static constexpr size_t block_size = size_t{1} << 16;

  virtual ~ByteSource() = default;
  /// Appends the next block, or all that is left. False if nothing is.
  virtual bool read(std::string& out) = 0;
  /// False if the source cannot go there, as a pipe cannot go back.
  virtual bool seek(uint64_t offset) = 0;
};

}  // namespace fixstep::detail
