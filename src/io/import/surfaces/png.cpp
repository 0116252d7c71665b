#include "io/import/surfaces/png.hpp"

#include <zlib.h>

#include <cstdlib>
#include <memory>
#include <string>

#include "fixstep/error.hpp"
#include "fixstep/limits.hpp"
#include "io/files/input_file.hpp"

// The decoder's buffer grows for as long as the data expands. No heightmap needs more than this.
#define STBI_REALLOC(old, size) ((size) > fixstep::limits::file_bytes ? nullptr : std::realloc(old, size))
#define STBI_MALLOC(size) std::malloc(size)
#define STBI_FREE(memory) std::free(memory)
#define STBI_ASSERT(holds) ((holds) ? void() : throw fixstep::Error(fixstep::ErrorCode::BadFile, "", "is damaged"))
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#define STB_IMAGE_STATIC  // A game may have a copy of its own.
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>

namespace fixstep::detail {
namespace {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

[[noreturn]] void refuse_png(const std::string& cause) { throw Error(ErrorCode::BadFile, "", cause); }

uint32_t big_endian_word(std::string_view bytes) {
  uint32_t word = 0;
  for (const char byte : bytes.substr(0, 4)) word = word << 8 | static_cast<uint8_t>(byte);
  return word;
}

/// The decoder tests no checksum, so damage would become a hole in the ground.
void check_chunks(std::string_view rest) {
  constexpr size_t frame_size = 12;
  for (bool last = false; !last;) {
    const uint32_t size = big_endian_word(rest);
    if (rest.size() < frame_size || size > rest.size() - frame_size) refuse_png("is cut short");
    const std::string_view chunk = rest.substr(4, size + 4);
    if (crc32(0, as_bytes(chunk).data(), size + 4) != big_endian_word(rest.substr(size + 8)))
      refuse_png("is damaged: a checksum does not match");
    last = chunk.starts_with("IEND");
    rest.remove_prefix(size + frame_size);
  }
}

void check_png_header(std::string_view bytes) {
  constexpr size_t kind_at = 12;
  constexpr size_t color_type_at = 25;
  constexpr char with_palette = 3;
  if (bytes.size() <= color_type_at || bytes.substr(kind_at, 4) != "IHDR") refuse_png("is damaged: it has no header");
  if (bytes[color_type_at] == with_palette) refuse_png("has a palette: save it as 16-bit or 8-bit grey");
  const uint64_t width = big_endian_word(bytes.substr(kind_at + 4));
  const uint64_t height = big_endian_word(bytes.substr(kind_at + 8));
  if (width <= limits::heightmap_side && height <= limits::heightmap_side &&
      width * height <= limits::heightmap_samples)
    return;
  throw Error(ErrorCode::LimitExceeded, "",
              "is " + std::to_string(width) + " by " + std::to_string(height) + ", past the limit of " +
                  std::to_string(limits::heightmap_side) + " on a side and " +
                  std::to_string(limits::heightmap_samples) + " in all");
}

}  // namespace

GreyImage read_grey_png(std::string_view bytes) {
  if (!bytes.starts_with(png_signature)) refuse_png("is not a PNG file");
  check_chunks(bytes.substr(png_signature.size()));
  check_png_header(bytes);
  int width = 0;
  int height = 0;
  int channels = 0;
  const std::unique_ptr<uint16_t, decltype(&stbi_image_free)> pixels{
      stbi_load_16_from_memory(as_bytes(bytes).data(), static_cast<int>(bytes.size()), &width, &height, &channels, 3),
      stbi_image_free};
  if (!pixels) refuse_png("is damaged: its pixels cannot be decoded");

  GreyImage image{static_cast<uint32_t>(width), std::vector<uint16_t>(static_cast<size_t>(width) * height)};
  for (size_t at = 0; at < image.samples.size(); ++at) {
    const uint16_t* color = pixels.get() + 3 * at;
    if (color[0] != color[1] || color[0] != color[2]) {
      refuse_png("is not grey at the pixel " + std::to_string(at % image.width) + ", " +
                 std::to_string(at / image.width) + ": save it as 16-bit or 8-bit grey");
    }
    image.samples[at] = color[0];
  }
  return image;
}

}  // namespace fixstep::detail
