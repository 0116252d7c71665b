#pragma once

#include "io/binary/layout.hpp"
#include "io/json/json_read.hpp"

namespace fixstep::detail::json {

/// Reads any value that has a field list. What the text leaves out stays as it is.
class RecordReader {
 public:
  virtual ~RecordReader() = default;

  template <class T>
  void read(Value value, T& out) {
    read_any(value, ref_to(out));
  }

  /// Takes a record's or a variant's keys from an object that may have others.
  template <class T>
  void read_keys(Object& object, T& out) {
    read_members(object, ref_to(out));
  }

 protected:
  /// Reads [index, generation]. The scene reader overrides it to read names.
  virtual void read_handle(Value value, Ref out);
  /// Gives the mesh or heightmap that the value of a "use" names.
  virtual Geometry3D find_surface(Value name);

 private:
  void read_any(Value value, Ref out);
  void read_members(Object& object, Ref out);
  void read_surface_keys(Object& object, Ref out);
  void read_one_shape(const Object& body, Value value, BodyDef& out);
};

}  // namespace fixstep::detail::json
