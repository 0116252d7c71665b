#include "io/import/tiled/properties.hpp"

namespace fixstep::detail::tiled {
namespace {

constexpr int deepest_property = 32;

std::vector<Property> properties_within(const Node& owner, int depth);

Property read_property(const Node& node, int depth) {
  if (depth > deepest_property) node.fail("properties are nested too deep", ErrorCode::LimitExceeded);
  Property property{std::string(node.text("name")), node};
  const std::string_view type = node.text("type");
  if (type == "list") {
    property.kind = Property::Kind::List;
    for (const Node& item : node.children("item", "value")) property.parts.push_back(read_property(item, depth + 1));
  } else if (!node.is_xml()) {
    if (const auto value = node.json().find("value")) property = property_from_json(property.name, node, *value);
  } else if (type == "class") {
    property.parts = properties_within(node, depth + 1);
  } else {
    property.text = node.find("value").value_or(node.xml().child_value());
  }
  property.can_be_key = type != "color" && type != "file" && type != "object";
  if (type == "class") {
    property.kind = Property::Kind::Class;
    // A project spells it the second way.
    property.text = node.find("propertytype").value_or(node.text("propertyType"));
  }
  return property;
}

std::vector<Property> properties_within(const Node& owner, int depth) {
  std::vector<Property> properties;
  for (const Node& list : owner.is_xml() ? owner.children("properties", "") : std::vector{owner}) {
    for (const Node& each : list.children("property", "properties")) properties.push_back(read_property(each, depth));
  }
  return properties;
}

void overlay(std::vector<Property>& members, const std::vector<Property>& changes) {
  std::map<std::string, size_t> places;
  for (size_t place = 0; place < members.size(); ++place) places[members[place].name] = place;
  for (const Property& change : changes) {
    const auto [found, is_new] = places.try_emplace(change.name, members.size());
    Property& member = is_new ? members.emplace_back() : members[found->second];
    if (member.kind == Property::Kind::Class && change.kind == Property::Kind::Class) {
      member.place = change.place;
      overlay(member.parts, change.parts);
    } else {
      member = change;
    }
  }
}

}  // namespace

std::vector<Property> properties_of(const Node& owner) { return properties_within(owner, 0); }

Property property_from_json(std::string name, const Node& place, json::Value value) {
  Property property{std::move(name), place};
  if (value.kind() == json::Kind::Object) {
    property.kind = Property::Kind::Class;
    for (const json::Value key : value)
      property.parts.push_back(property_from_json(std::string(key.text()), place, key.value()));
  } else if (value.kind() == json::Kind::Array) {
    property.kind = Property::Kind::List;
    for (const json::Value item : value) property.parts.push_back(property_from_json({}, place, item));
  } else {
    property.text = value.text();
  }
  return property;
}

Classes::Classes(const File* project) {
  if (project == nullptr) return;
  const Node& root = project->root();
  const bool is_list = !root.is_xml() && root.json().kind() == json::Kind::Array;
  if (root.is_xml() || !(is_list || root.child("folders") || root.child("propertyTypes")))
    throw Error(ErrorCode::BadFile, project->path(), "is neither a Tiled project nor its exported custom types");
  std::vector<Node> types = root.children("", "propertyTypes");
  if (is_list) {
    for (const json::Value type : root.json()) types.emplace_back(*project, type);
  }
  for (const Node& type : types) {
    std::vector<Property>& members = members_[std::string(type.text("name"))];
    for (const Node& member : type.children("", "members")) members.push_back(read_property(member, 0));
  }
}

std::vector<Property> Classes::members_of(const Property& value) const {
  const auto defaults = members_.find(value.text);
  std::vector<Property> members = defaults != members_.end() ? defaults->second : std::vector<Property>{};
  overlay(members, value.parts);
  return members;
}

}  // namespace fixstep::detail::tiled
