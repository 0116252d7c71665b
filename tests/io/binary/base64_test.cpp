#include "io/binary/base64.hpp"
#include <gtest/gtest.h>
#include <array>
#include "io/files/input_file.hpp"

namespace fixstep::detail {
namespace {

TEST(Base64, MatchesTheVectorsOfRfc4648) {
  const std::array<std::string_view, 7> encoded{"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
  for (size_t size = 0; size < encoded.size(); ++size) {
    const std::span<const uint8_t> bytes = as_bytes("foobar").first(size);
    EXPECT_EQ(to_base64(bytes), encoded[size]);
    EXPECT_EQ(from_base64(encoded[size]), std::vector(bytes.begin(), bytes.end()));
  }
  for (const std::string_view bad : {"Zg=", "Z===", "Zg==Zg==", "Zm9 "}) EXPECT_FALSE(from_base64(bad)) << bad;
}

}  // namespace
}  // namespace fixstep::detail
