#pragma once

#include <string>
#include <vector>

#include "marking/spec/node.hpp"

/// One declaration of each key drives validation, the JSON Schema, the reference pages and what
/// `release` leaves out.
namespace warpmark::spec {

struct Key;

/// A shape gives only the syntax of a value. The code that reads the value checks its meaning.
struct Shape {
  enum Form { Text, Number, Flag, Expression, Anything, Check, Word, List, Map, Named, Either };
  Shape(Form plain);

  Form form;
  /// `inner` holds the element shape of a List or Named map, or the alternatives of Either.
  std::vector<Shape> inner;
  std::vector<Key> keys;
  std::vector<std::string> words;
};

inline constexpr unsigned kRequired = 1;
/// `release` leaves a secret key out, since it reveals an answer or needs the reference solution.
inline constexpr unsigned kSecret = 2;

struct Key {
  std::string name;
  Shape shape;
  /// Editors, the reference pages and the error for a missing key show this text.
  std::string description;
  unsigned traits = 0;
};

/// A single value counts as a list of one.
Shape list_of(Shape item);
Shape map_of(std::vector<Key> keys);
/// The spec's author chooses the keys of this map.
Shape named(Shape value);
/// The two shapes must differ in being a single value, a list or a map.
Shape either(Shape first, Shape second);
Shape one_of(std::vector<std::string> words);

/// Loads the file, and converts the keys and words that the shape declares to lower case.
Node load_as(const fs::path& file, const Shape& shape);
void check_shape(const Node& node, const Shape& shape);
Node without_secrets(const Node& node, const Shape& shape);

}  // namespace warpmark::spec
