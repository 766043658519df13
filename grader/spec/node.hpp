#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::spec {

/// A piece of a YAML file that knows its place. Each accessor throws a UsageError that names the
/// file, the line and the remedy.
class Node {
 public:
  static Node load(const fs::path& file);
  /// `file` names the text in messages.
  static Node parse(const std::string& text, const fs::path& file);
  /// Only a place, for reporting errors in a file that is not YAML.
  static Node at(const fs::path& file, int line);

  const std::string& key() const { return key_; }
  const std::string& file() const { return file_; }
  int line() const { return line_; }
  bool is_map() const { return kind_ == Kind::Map; }

  /// The entries of a map, each with its key().
  const std::vector<Node>& entries() const;
  /// Fails on any other key, so that a misspelt one is never ignored.
  const Node& only(const std::vector<std::string>& allowed) const;
  const Node& operator[](const std::string& key) const;
  const Node* find(const std::string& key) const;
  /// The entries or items under a key that may be absent.
  std::vector<Node> entries_of(const std::string& key) const;
  std::vector<Node> items_of(const std::string& key) const;
  /// A single value counts as a list of one.
  std::vector<Node> items() const;

  const std::string& text() const;
  std::string text_or(const std::string& key, const std::string& otherwise) const;
  std::vector<std::string> texts_of(const std::string& key) const;
  /// Finite and not negative.
  double number() const;
  bool flag(const std::string& key, bool otherwise) const;

  [[noreturn]] void fail(const std::string& problem) const;

 private:
  friend struct NodeBuilder;
  enum class Kind { Scalar, List, Map };

  Kind kind_ = Kind::Scalar;
  std::string file_;
  int line_ = 1;
  std::string key_;
  std::string text_;
  std::vector<Node> children_;
};

}  // namespace warpmark::spec
