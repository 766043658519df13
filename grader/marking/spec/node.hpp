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
  bool is_list() const { return kind_ == Kind::List; }
  /// Nothing follows its colon, or only "".
  bool is_empty() const { return kind_ == Kind::Scalar && text_.empty(); }

  /// The entries of a map or the items of a list.
  const std::vector<Node>& children() const { return children_; }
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
  /// Its text, or another from its place, with numbers as a program reads them: "1,5" is "1.5".
  std::string plain_numbers(const std::string& typed) const;
  /// Finite and not negative.
  double number() const;
  bool flag(const std::string& key, bool otherwise) const;

  /// For writing a spec. The key of a list's item does not matter.
  static Node scalar(const std::string& key, const std::string& text);
  static Node list(const std::string& key, std::vector<Node> items);
  static Node map(const std::string& key, std::vector<Node> entries);
  Node with_key(const std::string& key) const;
  Node with_text(const std::string& text) const;
  Node with_children(std::vector<Node> children) const;
  /// The map with this entry in place of one with the same key, or else at the end.
  Node with(const Node& entry) const;
  Node without(const std::string& key) const;
  /// Without the comments and anchors of its file.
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
