#include "marking/spec/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace warpmark::spec {
namespace {

Shape holding(Shape::Form form, std::vector<Shape> inner) {
  Shape shape(form);
  shape.inner = std::move(inner);
  return shape;
}

bool is_of_form(const Node& node, const Shape& shape) {
  if (shape.form == Shape::Either)
    return is_of_form(node, shape.inner[0]) || is_of_form(node, shape.inner[1]);
  if (shape.form == Shape::List) return node.is_list() || is_of_form(node, shape.inner[0]);
  if (shape.form == Shape::Map || shape.form == Shape::Named || shape.form == Shape::Check)
    return node.is_map();
  return shape.form == Shape::Anything || (!node.is_map() && !node.is_list());
}

/// Returns the first alternative of the Either if the node fits neither.
const Shape& alternative_for(const Node& node, const Shape& shape) {
  return shape.inner[!is_of_form(node, shape.inner[0]) && is_of_form(node, shape.inner[1]) ? 1 : 0];
}

void check_map(const Node& node, const std::vector<Key>& keys) {
  std::vector<std::string> names;
  std::ranges::transform(keys, std::back_inserter(names), &Key::name);
  node.only(names);
  for (const Key& key : keys) {
    if (const Node* value = node.find(key.name)) {
      check_shape(*value, key.shape);
    } else if (key.traits & kRequired) {
      node.fail(fmt::format("'{}' is missing here. Add it. {}", key.name, key.description));
    }
  }
}

Node in_lower_case(const Node& node, const Shape& shape) {
  if (shape.form == Shape::Either) return in_lower_case(node, alternative_for(node, shape));
  if (shape.form == Shape::List && !node.is_list()) return in_lower_case(node, shape.inner[0]);
  if (!is_of_form(node, shape) || node.is_empty()) return node;
  if (shape.form == Shape::Word) return node.with_text(lower(node.text()));
  std::vector<Node> children = node.children();
  std::set<std::string> names;
  for (Node& child : children) {
    if (!shape.inner.empty()) child = in_lower_case(child, shape.inner[0]);
    if (shape.form != Shape::Map && shape.form != Shape::Check) continue;
    child = child.with_key(lower(child.key()));
    if (!names.insert(child.key()).second)
      child.fail(fmt::format("'{}' is given twice. Remove one.", child.key()));
    const auto key = std::ranges::find(shape.keys, child.key(), &Key::name);
    if (key != shape.keys.end()) child = in_lower_case(child, key->shape);
    if (shape.form == Shape::Check && child.key() == "kind")
      child = in_lower_case(child, Shape::Word);
  }
  return node.with_children(std::move(children));
}

}  // namespace

Node load_as(const fs::path& file, const Shape& shape) {
  return in_lower_case(Node::load(file), shape);
}

Shape::Shape(Form plain) : form(plain) {}

Shape list_of(Shape item) { return holding(Shape::List, {std::move(item)}); }

Shape named(Shape value) { return holding(Shape::Named, {std::move(value)}); }

Shape either(Shape first, Shape second) {
  return holding(Shape::Either, {std::move(first), std::move(second)});
}

Shape map_of(std::vector<Key> keys) {
  Shape shape(Shape::Map);
  shape.keys = std::move(keys);
  return shape;
}

Shape one_of(std::vector<std::string> words) {
  Shape shape(Shape::Word);
  shape.words = std::move(words);
  return shape;
}

void check_shape(const Node& node, const Shape& shape) {
  switch (shape.form) {
    case Shape::Check:
    case Shape::Anything: break;
    case Shape::Either: return check_shape(node, alternative_for(node, shape));
    case Shape::Map: return check_map(node, shape.keys);
    case Shape::List:
    case Shape::Named:
      for (const Node& child : shape.form == Shape::List ? node.items() : node.entries())
        check_shape(child, shape.inner[0]);
      break;
    case Shape::Number: node.number(); break;
    case Shape::Word:
      if (std::ranges::count(shape.words, node.text()) == 0)
        node.fail(fmt::format("unknown {} '{}'.{}", node.key(), node.text(),
                              suggest(node.text(), shape.words)));
      break;
    default: node.text();
  }
}

Node without_secrets(const Node& node, const Shape& shape) {
  if (shape.form == Shape::Either) return without_secrets(node, alternative_for(node, shape));
  if (shape.form == Shape::List && !node.is_list()) return without_secrets(node, shape.inner[0]);
  std::vector<Node> kept;
  if (shape.form == Shape::Map) {
    for (const Node& entry : node.entries()) {
      const auto key = std::ranges::find(shape.keys, entry.key(), &Key::name);
      if (key != shape.keys.end() && !(key->traits & kSecret))
        kept.push_back(without_secrets(entry, key->shape));
    }
  } else if (shape.form == Shape::List || shape.form == Shape::Named) {
    for (const Node& child : node.is_map() ? node.entries() : node.items())
      kept.push_back(without_secrets(child, shape.inner[0]));
  } else {
    return node;
  }
  return node.with_children(std::move(kept));
}

}  // namespace warpmark::spec
