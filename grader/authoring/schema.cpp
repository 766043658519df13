#include "authoring/schema.hpp"

#include <nlohmann/json.hpp>

#include "authoring/solutions.hpp"
#include "marking/checks/registry.hpp"
#include "marking/spec/format.hpp"

namespace warpmark::authoring {
namespace {

using Json = nlohmann::ordered_json;
using spec::Shape;

Json any_of(const Json& first, const Json& second) {
  return {{"anyOf", Json::array({first, second})}};
}

Json having(const char* key) { return {{"required", Json::array({key})}}; }

/// Each map is defined once, under the name of the key that first has it.
class Definitions {
 public:
  Json schema_of(const Shape& shape, const std::string& name) {
    const auto inner = [&](size_t index) { return schema_of(shape.inner[index], name); };
    switch (shape.form) {
      // YAML reads the id 4 as a number, and the title "no" as a boolean.
      case Shape::Text: return {{"type", Json::array({"string", "number", "boolean"})}};
      case Shape::Expression: return {{"type", Json::array({"string", "number"})}};
      case Shape::Number: return {{"type", "number"}, {"minimum", 0}};
      case Shape::Flag: return {{"type", "boolean"}};
      case Shape::Word: return {{"enum", shape.words}};
      case Shape::Check: return define("check", schema_of_checks());
      case Shape::Map: return define(name, schema_of_map(shape.keys));
      case Shape::Named: return {{"type", "object"}, {"additionalProperties", inner(0)}};
      case Shape::Either: return any_of(inner(0), inner(1));
      case Shape::List: {
        const Json item = inner(0);
        return any_of({{"type", "array"}, {"items", item}}, item);
      }
      case Shape::Anything: break;
    }
    return Json::object();
  }

  const Json& all() const { return all_; }

 private:
  Json define(std::string name, const Json& schema) {
    while (all_.contains(name) && all_[name] != schema) name += "_";
    all_[name] = schema;
    return {{"$ref", "#/definitions/" + name}};
  }

  Json schema_of_map(const std::vector<spec::Key>& keys) {
    Json schema{{"type", "object"}, {"additionalProperties", false}};
    for (const spec::Key& key : keys) {
      Json& property = schema["properties"][key.name] = schema_of(key.shape, key.name);
      property["description"] = key.description;
      if (key.traits & spec::kRequired) schema["required"].push_back(key.name);
    }
    return schema;
  }

  /// With if and then, an editor offers and demands the settings of the chosen kind alone.
  Json schema_of_checks() {
    Json schema{{"type", "object"}, {"required", Json::array({"kind"})}};
    for (const auto& [name, kind] : checks::kinds()) {
      schema["properties"]["kind"]["anyOf"].push_back(
          {{"const", name}, {"description", kind.description}});
      Json is_this_kind = having("kind");
      is_this_kind["properties"]["kind"]["const"] = name;
      schema["allOf"].push_back({{"if", is_this_kind}, {"then", schema_of(kind.shape(), name)}});
    }
    return schema;
  }

  Json all_ = Json::object();
};

Json choice(const Json& condition, const Json& then, const Json& otherwise) {
  return {{"if", condition}, {"then", then}, {"else", otherwise}};
}

}  // namespace

std::string json_schema() {
  Definitions definitions;
  const Json part = definitions.schema_of(spec::part_shape(), "parts");
  const Json assignment = definitions.schema_of(spec::assignment_shape(), "assignment");
  const Json solutions = definitions.schema_of(solutions_shape(), "solutions-file");
  const Json toolchain = definitions.schema_of(spec::toolchain_shape(), "toolchain");
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", "A file of a warpmark assignment"}};
  schema.update(choice(having("solutions"), solutions,
                       choice(any_of(having("compiler"), having("extends")), toolchain,
                              choice(having("format"), assignment, part))));
  schema["definitions"] = definitions.all();
  return schema.dump(1) + "\n";
}

}  // namespace warpmark::authoring
