#pragma once

#include <string>
#include <vector>

#include "marking/spec/node.hpp"

/// The keys of a spec, declared once: the same declaration rejects a misspelt key, makes the JSON
/// Schema, and says what `release` leaves out.
namespace warpmark::spec {

struct Key;

/// The form of a value. What it means is for its reader to check.
struct Shape {
  /// The keys of a Check are declared by its kind.
  enum Form { Text, Number, Flag, Expression, Anything, Check, Word, List, Map, Named, Either };
  Shape(Form plain);

  Form form;
  /// What a List or a Named map holds, or the alternatives of Either.
  std::vector<Shape> inner;
  std::vector<Key> keys;
  std::vector<std::string> words;
};

inline constexpr unsigned kRequired = 1;
/// It gives a key away or needs the reference solution, so students do not get it.
inline constexpr unsigned kSecret = 2;

struct Key {
  std::string name;
  Shape shape;
  /// For editors.
  std::string description;
  unsigned traits = 0;
};

/// A single value counts as a list of one.
Shape list_of(Shape item);
Shape map_of(std::vector<Key> keys);
/// A map whose keys the author chooses.
Shape named(Shape value);
/// They must differ in being a single value, a list or a map.
Shape either(Shape first, Shape second);
Shape one_of(std::vector<std::string> words);

/// The file, with the shape's keys and words in lower case however they were typed.
Node load_as(const fs::path& file, const Shape& shape);
/// Fails at the first unknown key, missing key or value of another form.
void check_shape(const Node& node, const Shape& shape);
Node without_secrets(const Node& node, const Shape& shape);

}  // namespace warpmark::spec
