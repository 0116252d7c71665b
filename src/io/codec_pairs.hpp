#pragma once

#include "dynamics/pair_table.hpp"
#include "io/codec.hpp"

namespace fixstep::detail {

inline bool key_before(const PairKey& a, const PairKey& b) {
  return std::pair{a.slots(), a.items()} < std::pair{b.slots(), b.items()};
}

/// The order of a table's rows is arbitrary, so it is coded as its parked rows and its active rows, each by key.
template <class Row>
struct Codec<PairTable<Row>> {
  using Halves = std::array<std::vector<Row>, 2>;
  static constexpr uint64_t words = 8;

  static void write(ByteWriter& out, const Column<const PairTable<Row>>& tables) {
    for (const PairTable<Row>* table : tables) {
      const std::span<const Row> rows = table->rows();
      const auto middle = rows.begin() + table->first_active();
      Halves halves{std::vector<Row>(rows.begin(), middle), std::vector<Row>(middle, rows.end())};
      for (std::vector<Row>& half : halves) {
        std::sort(half.begin(), half.end(), [](const Row& a, const Row& b) { return key_before(a.key, b.key); });
      }
      Codec<Halves>::write(out, {&halves});
    }
  }
  static void read(ByteReader& in, const Column<PairTable<Row>>& tables) {
    for (PairTable<Row>* table : tables) {
      Halves halves;
      Codec<Halves>::read(in, {&halves});
      for (const std::vector<Row>& half : halves) {
        for (const Row& row : half) {
          if (table->find(row.key) != none) in.damaged("a pair appears twice");
          const uint32_t added = table->add(row);
          if (added < halves[0].size()) table->park(added);
        }
      }
    }
  }
};

}  // namespace fixstep::detail
