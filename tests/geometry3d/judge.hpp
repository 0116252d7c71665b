#pragma once

#include <map>
#include <string>

#include "fixstep/queries3d.hpp"
#include "fixstep/world.hpp"
#include "geometry3d/oracle.hpp"

namespace fixstep::test {

/// The greatest error of each kind, in steps of a `Fixed`. It prints them at the end of a test.
class WorstErrors {
 public:
  WorstErrors() = default;
  WorstErrors(const WorstErrors&) = delete;
  WorstErrors& operator=(const WorstErrors&) = delete;
  ~WorstErrors();

  /// Fails the test if the error is past the limit.
  void note(const std::string& kind, double steps, double limit);

 private:
  std::map<std::string, std::pair<double, uint64_t>> worst_;
};

/// A world of one volume, whose every answer is held against the oracle.
class Judge {
 public:
  Judge(WorstErrors& errors, const BodyDef& body);

  std::optional<Hit3D> ray(const Vec3& from, const Vec3& to);
  std::optional<Hit3D> cast(const Geometry3D& probe, const Transform3D& from, const Vec3& to);
  std::optional<Hit3D> overlap(const Geometry3D& probe, const Transform3D& at);

  [[nodiscard]] const std::vector<ConvexSet>& parts() const { return parts_; }

 private:
  [[nodiscard]] bool stops_rays(const ConvexSet& part, const Vec3& from, const Vec3& to) const;
  void check_contact(const std::string& query, const ConvexSet& probe, const Precise3& way, const Hit3D& hit);
  void check_way_out(const ConvexSet& probe, const Hit3D& hit);

  WorstErrors& errors_;
  World world_;
  Geometry3D target_;
  std::vector<ConvexSet> parts_;
};

}  // namespace fixstep::test
