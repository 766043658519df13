#include "authoring/schema.hpp"

#include <nlohmann/json.hpp>

#include "authoring/solutions.hpp"
#include "checks/kinds/kinds.hpp"
#include "spec/format.hpp"

namespace warpmark::authoring {
namespace {

using Json = nlohmann::ordered_json;
using spec::Shape;

Json schema_of(const Shape& shape);

Json reference_to(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }

Json any_of(const Json& first, const Json& second) {
  return {{"anyOf", Json::array({first, second})}};
}

Json having(const char* key) { return {{"required", Json::array({key})}}; }

Json schema_of_map(const std::vector<spec::Key>& keys) {
  Json schema{{"type", "object"}, {"additionalProperties", false}};
  for (const spec::Key& key : keys) {
    Json& property = schema["properties"][key.name] = schema_of(key.shape);
    property["description"] = key.description;
    if (key.traits & spec::kRequired) schema["required"].push_back(key.name);
  }
  return schema;
}

Json schema_of(const Shape& shape) {
  switch (shape.form) {
    // YAML takes the id 4 for a number, and the title "no" for a truth value.
    case Shape::Text: return {{"type", Json::array({"string", "number", "boolean"})}};
    case Shape::Expression: return {{"type", Json::array({"string", "number"})}};
    case Shape::Number: return {{"type", "number"}, {"minimum", 0}};
    case Shape::Flag: return {{"type", "boolean"}};
    case Shape::Word: return {{"enum", shape.words}};
    case Shape::Check: return reference_to("check");
    case Shape::Map: return schema_of_map(shape.keys);
    case Shape::Named:
      return {{"type", "object"}, {"additionalProperties", schema_of(shape.inner[0])}};
    case Shape::Either: return any_of(schema_of(shape.inner[0]), schema_of(shape.inner[1]));
    case Shape::List: {
      const Json item = schema_of(shape.inner[0]);
      return any_of({{"type", "array"}, {"items", item}}, item);
    }
    case Shape::Anything: break;
  }
  return Json::object();
}

/// With if and then, an editor offers and demands the settings of the chosen kind alone.
Json schema_of_checks() {
  Json schema{{"type", "object"}, {"required", Json::array({"kind"})}};
  for (const auto& [name, kind] : checks::kinds()) {
    schema["properties"]["kind"]["anyOf"].push_back(
        {{"const", name}, {"description", kind.description}});
    Json is_this_kind = having("kind");
    is_this_kind["properties"]["kind"]["const"] = name;
    schema["allOf"].push_back({{"if", is_this_kind}, {"then", schema_of(kind.shape())}});
  }
  return schema;
}

Json choice(const Json& condition, const std::string& definition, const Json& otherwise) {
  return {{"if", condition}, {"then", reference_to(definition)}, {"else", otherwise}};
}

}  // namespace

std::string json_schema() {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", "A file of a warpmark assignment"}};
  schema.update(choice(having("solutions"), "solutions",
                       choice(any_of(having("compiler"), having("extends")), "toolchain",
                              choice(having("format"), "assignment", reference_to("part")))));
  schema["definitions"] = {{"assignment", schema_of(spec::assignment_shape())},
                           {"part", schema_of(spec::part_shape())},
                           {"check", schema_of_checks()},
                           {"solutions", schema_of(solutions_shape())},
                           {"toolchain", schema_of(spec::toolchain_shape())}};
  return schema.dump(1) + "\n";
}

}  // namespace warpmark::authoring
