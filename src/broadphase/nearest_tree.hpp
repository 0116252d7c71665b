#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "math/unit.hpp"

namespace fixstep::detail {

/// A k-d tree of exact points, which finds the few nearest however many coincide.
///
/// Equal distances go to the point nearest in age, which is the tree's third axis; then to the older, and then by rank.
class NearestTree {
 public:
  struct Point {
    Vec at;
    int64_t age = 0;
    uint32_t rank = 0;
    uint32_t item = 0;  ///< The caller's own. It breaks no tie.
  };
  struct Nearness {
    Int128 squared;
    int64_t ages_apart;

    bool operator<(const Nearness& other) const {
      return squared != other.squared ? squared < other.squared : ages_apart < other.ages_apart;
    }
  };
  struct Neighbor {
    Nearness nearness;
    const Point* point;
  };
  using Accept = std::function<bool(uint32_t item)>;

  void clear() { nodes_.clear(); }
  [[nodiscard]] bool empty() const { return nodes_.empty(); }
  /// Add every point, then build.
  void add(const Point& point) { nodes_.push_back({point}); }
  void build() { build(0, nodes_.size()); }

  /// The nearest `count` points that are accepted and within `radius`, in no order. Valid until the next call.
  std::span<const Neighbor> nearest(const Point& from, size_t count, int64_t radius, const Accept& accept);

 private:
  using Place = std::array<int64_t, 3>;

  struct Node {
    Point point;
    Place low{};  ///< The bounds of the subtree.
    Place high{};
  };
  struct Search {
    Place from;
    size_t count;
    Nearness limit;
    const Accept& accept;
  };

  void build(size_t begin, size_t end);
  [[nodiscard]] Nearness nearness_of_subtree(const Search& search, size_t begin, size_t end) const;
  void visit(Search& search, size_t begin, size_t end);
  void offer(Search& search, const Point& point);

  std::vector<Node> nodes_;
  std::vector<Neighbor> found_;  ///< A heap, with the farthest in front.
};

}  // namespace fixstep::detail
