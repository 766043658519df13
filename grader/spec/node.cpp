#include "spec/node.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::spec {

struct NodeBuilder {
  std::string file;
  /// Anchors let a small file stand for an endless tree.
  int nodes_left = 100'000;

  Node build(const YAML::Node& yaml, const std::string& key, int line, int depth) {
    Node node;
    node.file_ = file;
    node.key_ = key;
    node.line_ = std::max(line, 0) + 1;
    if (--nodes_left < 0 || depth > 32)
      node.fail("the file is too large or too deeply nested. Split it up.");
    if (yaml.IsScalar()) node.text_ = yaml.Scalar();
    if (yaml.IsSequence()) {
      node.kind_ = Node::Kind::List;
      for (const auto& item : yaml)
        node.children_.push_back(build(item, key, item.Mark().line, depth + 1));
    }
    if (yaml.IsMap()) {
      node.kind_ = Node::Kind::Map;
      for (const auto& entry : yaml) {
        Node child = build(entry.second, entry.first.Scalar(), entry.first.Mark().line, depth + 1);
        if (node.find(child.key_))
          child.fail(fmt::format("'{}' is given twice. Remove one.", child.key_));
        node.children_.push_back(std::move(child));
      }
    }
    return node;
  }
};

Node Node::load(const fs::path& file) { return parse(read_file(file), file); }

Node Node::parse(const std::string& text, const fs::path& file) {
  try {
    return NodeBuilder{file.lexically_normal()}.build(YAML::Load(decode_text(text)), "", 0, 0);
  } catch (const YAML::Exception& error) {
    throw UsageError(
        fmt::format("{}:{}: this is not valid YAML ({}). Indent with spaces, and quote text that "
                    "holds ': ' or, inside brackets, a comma.",
                    file.string(), error.mark.line + 1, error.msg));
  }
}

Node Node::at(const fs::path& file, int line) {
  Node node;
  node.file_ = file;
  node.line_ = line;
  return node;
}

void Node::fail(const std::string& problem) const {
  throw UsageError(fmt::format("{}:{}: {}", file_, line_, problem));
}

const std::vector<Node>& Node::entries() const {
  if (!is_map()) fail("write this as `key: value` pairs.");
  return children_;
}

const Node& Node::only(const std::vector<std::string>& allowed) const {
  for (const Node& entry : entries()) {
    if (std::ranges::count(allowed, entry.key_) == 0)
      entry.fail(fmt::format("unknown key '{}'.{}", entry.key_, suggest(entry.key_, allowed)));
  }
  return *this;
}

const Node* Node::find(const std::string& key) const {
  const auto found = std::ranges::find(entries(), key, &Node::key_);
  return found == children_.end() ? nullptr : &*found;
}

const Node& Node::operator[](const std::string& key) const {
  const Node* child = find(key);
  if (!child) fail(fmt::format("'{}' is missing here. Add it.", key));
  return *child;
}

std::vector<Node> Node::entries_of(const std::string& key) const {
  return find(key) ? (*this)[key].entries() : std::vector<Node>{};
}

std::vector<Node> Node::items_of(const std::string& key) const {
  return find(key) ? (*this)[key].items() : std::vector<Node>{};
}

std::vector<Node> Node::items() const {
  return kind_ == Kind::List ? children_ : std::vector{*this};
}

const std::string& Node::text() const {
  if (kind_ != Kind::Scalar || text_.empty())
    fail(fmt::format("'{}' needs one value. Write it after the colon.", key_));
  return text_;
}

std::string Node::text_or(const std::string& key, const std::string& otherwise) const {
  return find(key) ? (*this)[key].text() : otherwise;
}

std::vector<std::string> Node::texts_of(const std::string& key) const {
  std::vector<std::string> texts;
  for (const Node& item : items_of(key)) texts.push_back(item.text());
  return texts;
}

double Node::number() const {
  double value = 0;
  const auto [end, error] = std::from_chars(text().data(), text_.data() + text_.size(), value);
  if (error != std::errc{} || end != text_.data() + text_.size() || !std::isfinite(value) ||
      value < 0) {
    fail(fmt::format("'{}' is '{}'. Write a number that is not negative.", key_, text_));
  }
  return value;
}

bool Node::flag(const std::string& key, bool otherwise) const {
  const std::string word = lower(text_or(key, otherwise ? "true" : "false"));
  if (word != "true" && word != "false")
    (*this)[key].fail(fmt::format("'{}' is '{}'. Write true or false.", key, word));
  return word == "true";
}

}  // namespace warpmark::spec
