#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::spec {

/// A node is a YAML value with its file and line. To "fail" in this module is to throw a UsageError
/// that names them, as the accessors do for a value of the wrong form.
class Node {
 public:
  static Node load(const fs::path& file);
  static Node parse(const std::string& text, const fs::path& file);
  /// Makes an empty node, to report errors in a file that is not YAML.
  static Node at(const fs::path& file, int line);

  const std::string& key() const { return key_; }
  const std::string& file() const { return file_; }
  int line() const { return line_; }
  bool is_map() const { return kind_ == Kind::Map; }
  bool is_list() const { return kind_ == Kind::List; }
  bool is_empty() const { return kind_ == Kind::Scalar && text_.empty(); }

  const std::vector<Node>& children() const { return children_; }
  const std::vector<Node>& entries() const;
  /// Fails on any other key, so that a misspelt one is never ignored.
  const Node& only(const std::vector<std::string>& allowed) const;
  const Node& operator[](const std::string& key) const;
  const Node* find(const std::string& key) const;
  std::vector<Node> entries_of(const std::string& key) const;
  std::vector<Node> items_of(const std::string& key) const;
  /// A single value counts as a list of one.
  std::vector<Node> items() const;

  const std::string& text() const;
  std::string text_or(const std::string& key, const std::string& otherwise) const;
  std::vector<std::string> texts_of(const std::string& key) const;
  std::string plain_numbers(const std::string& typed) const;
  /// Fails unless the number is finite and not negative.
  double number() const;
  bool flag(const std::string& key, bool otherwise) const;

  static Node scalar(const std::string& key, const std::string& text);
  static Node list(const std::string& key, std::vector<Node> items);
  static Node map(const std::string& key, std::vector<Node> entries);
  Node with_key(const std::string& key) const;
  Node with_text(const std::string& text) const;
  Node with_children(std::vector<Node> children) const;
  Node with(const Node& entry) const;
  Node without(const std::string& key) const;
  std::string to_yaml() const;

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
