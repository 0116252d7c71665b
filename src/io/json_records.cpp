#include "io/json_records.hpp"

namespace fixstep::detail::json {

template void RecordReader::read_keys(Object&, Command&, bool);
template void RecordReader::read_keys(Object&, BodyDef&, bool);
template void RecordReader::read_keys(Object&, JointDef&, bool);
template void RecordReader::read_keys(Object&, WorldSettings&, bool);

}  // namespace fixstep::detail::json
