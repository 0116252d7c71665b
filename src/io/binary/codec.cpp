#include "io/binary/codec.hpp"

#include <algorithm>
#include <cstring>

#include "io/binary/codec_surfaces.hpp"

// Values are coded a column at a time: a list of records becomes one column for each field, so that like numbers lie
// together and pack well. A lone value is a column of one.
namespace fixstep::detail {
namespace {

/// One field of many values: the bytes at `offset` in each of `owners`.
template <class Void>
struct Column {
  const Layout& layout;
  std::span<Void* const> owners;
  size_t offset = 0;

  [[nodiscard]] size_t size() const { return owners.size(); }
  BasicRef<Void> operator[](size_t row) const { return {layout, BasicRef<Void>::past(owners[row], offset)}; }
  [[nodiscard]] Column part(const Layout& inner, size_t at) const { return {inner, owners, offset + at}; }

  [[nodiscard]] std::vector<Void*> items(std::span<const int64_t> counts) const {
    std::vector<Void*> found;
    for (size_t row = 0; row < size(); ++row) {
      const auto count = static_cast<size_t>(counts[row]);
      Void* first = count == 0 ? nullptr : (*this)[row].data();
      for (size_t at = 0; at < count; ++at) found.push_back(BasicRef<Void>::past(first, at * layout.item->size));
    }
    return found;
  }

  [[nodiscard]] std::vector<Void*> held(std::span<const int64_t> indices, size_t index) const {
    std::vector<Void*> found;
    for (size_t row = 0; row < size(); ++row) {
      if (indices[row] == static_cast<int64_t>(index)) found.push_back((*this)[row].data());
    }
    return found;
  }
};

using Written = Column<const void>;
using Read = Column<void>;

void write_column(ByteWriter& out, const Written& values);
void read_column(ByteReader& in, const Read& values);

void write_records(ByteWriter& out, const Written& records) {
  for (const Layout::Member& field : records.layout.members) {
    size_t row = 0;
    while (row < records.size() && has_default_value(records[row], field)) ++row;
    if (row == records.size()) continue;
    out.little_endian(field.tag, 2);
    write_column(out, records.part(*field.layout, field.offset));
  }
  out.little_endian(0, 2);
}

void read_records(ByteReader& in, const Read& records) {
  const std::span<const Layout::Member> fields = records.layout.members;
  std::vector<bool> seen(fields.size());
  for (uint64_t tag = in.little_endian(2); tag != 0; tag = in.little_endian(2)) {
    size_t place = 0;
    while (place < fields.size() && fields[place].tag != tag) ++place;
    if (place == fields.size()) in.unknown("field with tag " + std::to_string(tag));
    if (seen[place]) in.damaged("a field appears twice");
    seen[place] = true;
    in.enter(fields[place].name);
    read_column(in, records.part(*fields[place].layout, fields[place].offset));
    in.leave();
  }
}

void read_scalars(ByteReader& in, const Read& values) {
  const Layout& layout = values.layout;
  const std::vector<int64_t> numbers = in.column(values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    const int64_t number = numbers[row];
    if (layout.form == Form::Choice && static_cast<uint64_t>(number) >= layout.names.size()) {
      in.unknown("choice " + std::to_string(number));
    }
    const bool possible =
        layout.form == Form::Flag ? number == 0 || number == 1 : layout.form != Form::Number || number != INT64_MIN;
    if (possible) store_integer(layout, values[row].address, number);
    if (!possible || values[row].integer() != number) in.damaged("a number is out of range");
  }
}

/// Writes lists, texts, optional values or variants: a column of their counts, and then all their items.
void write_containers(ByteWriter& out, const Written& values) {
  const Layout& layout = values.layout;
  std::vector<int64_t> counts(values.size());
  for (size_t row = 0; row < values.size(); ++row) counts[row] = static_cast<int64_t>(values[row].count());
  out.column(counts);
  if (layout.form == Form::Text || layout.form == Form::Bytes) {
    for (size_t row = 0; row < values.size(); ++row) {
      out.raw({static_cast<const uint8_t*>(values[row].data()), values[row].count()});
    }
  } else if (layout.form == Form::Variant) {
    for (size_t index = 0; index < layout.members.size(); ++index) {
      const std::vector<const void*> held = values.held(counts, index);
      write_column(out, {*layout.members[index].layout, held});
    }
  } else {
    const std::vector<const void*> items = values.items(counts);
    if (layout.form == Form::List) out.charge(items.size() * layout.item->words);
    write_column(out, {*layout.item, items});
  }
}

void read_byte_strings(ByteReader& in, const Read& values) {
  const std::vector<int64_t> sizes = in.column(values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    const std::span<const uint8_t> bytes = in.raw(static_cast<uint64_t>(sizes[row]));
    values[row].reset(bytes.size());
    if (!bytes.empty()) std::memcpy(values[row].data(), bytes.data(), bytes.size());
  }
}

void read_containers(ByteReader& in, const Read& values) {
  const Layout& layout = values.layout;
  const std::vector<int64_t> counts = in.column(values.size());
  for (const int64_t given : counts) {
    const auto count = static_cast<uint64_t>(given);
    if (layout.form == Form::List) in.charge(count, layout.item->words);
    if (layout.form == Form::Optional && count > 1) in.damaged("a flag is neither 0 nor 1");
    if (layout.form == Form::Variant && count >= layout.members.size()) in.unknown("kind " + std::to_string(given));
  }
  for (size_t row = 0; row < values.size(); ++row) values[row].reset(static_cast<size_t>(counts[row]));
  if (layout.form != Form::Variant) {
    const std::vector<void*> items = values.items(counts);
    return read_column(in, {*layout.item, items});
  }
  for (size_t index = 0; index < layout.members.size(); ++index) {
    const std::vector<void*> held = values.held(counts, index);
    read_column(in, {*layout.members[index].layout, held});
  }
}

void write_column(ByteWriter& out, const Written& values) {
  const Layout& layout = values.layout;
  if (values.size() == 0) return;
  if (layout.scalar()) {
    std::vector<int64_t> numbers(values.size());
    for (size_t row = 0; row < values.size(); ++row) numbers[row] = values[row].integer();
    out.column(numbers);
  } else if (layout.form == Form::Record) {
    write_records(out, values);
  } else if (layout.form == Form::Table) {
    for (size_t row = 0; row < values.size(); ++row) layout.write_table(out, values[row].address);
  } else if (layout.form == Form::Shared) {
    for (size_t row = 0; row < values.size(); ++row) write_surface(out, values[row]);
  } else if (layout.count == nullptr) {
    for (size_t at = 0; at < layout.size; at += layout.item->size) write_column(out, values.part(*layout.item, at));
  } else {
    write_containers(out, values);
  }
}

void read_column(ByteReader& in, const Read& values) {
  const Layout& layout = values.layout;
  if (values.size() == 0) return;
  if (layout.scalar()) {
    read_scalars(in, values);
  } else if (layout.form == Form::Record) {
    read_records(in, values);
  } else if (layout.form == Form::Table) {
    for (size_t row = 0; row < values.size(); ++row) layout.read_table(in, values[row].address);
  } else if (layout.form == Form::Shared) {
    for (size_t row = 0; row < values.size(); ++row) read_surface(in, values[row]);
  } else if (layout.count == nullptr) {
    for (size_t at = 0; at < layout.size; at += layout.item->size) read_column(in, values.part(*layout.item, at));
  } else if (layout.form == Form::Text || layout.form == Form::Bytes) {
    read_byte_strings(in, values);
  } else {
    read_containers(in, values);
  }
}

}  // namespace

void write_value(ByteWriter& out, ConstRef value) { write_column(out, {value.layout, {&value.address, 1}}); }

void read_value(ByteReader& in, Ref value) { read_column(in, {value.layout, {&value.address, 1}}); }

}  // namespace fixstep::detail
