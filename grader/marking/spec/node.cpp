#include "marking/spec/node.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <set>

#include "marking/spec/typing.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::spec {

struct NodeBuilder {
  std::string file;
  /// The limit is needed since YAML anchors let a small file expand to an endless tree.
  int nodes_left = 100'000;

  Node build(const YAML::Node& yaml, const std::string& key, int line, int depth) {
    Node node;
    node.file_ = file;
    node.key_ = key;
    node.line_ = std::max(line, 0) + 1;
    if (--nodes_left < 0 || depth > 32)
      node.fail("the file has over 100,000 values, or over 32 levels. Split it up.");
    if (yaml.IsScalar()) node.text_ = as_typed(yaml.Scalar());
    if (yaml.IsSequence()) {
      node.kind_ = Node::Kind::List;
      for (const auto& item : yaml)
        node.children_.push_back(build(item, key, item.Mark().line, depth + 1));
    }
    if (yaml.IsMap()) add_entries(yaml, node, depth);
    return node;
  }

  void add_entries(const YAML::Node& yaml, Node& node, int depth) {
    node.kind_ = Node::Kind::Map;
    std::set<std::string> keys;
    for (const auto& entry : yaml) {
      Node child =
          build(entry.second, as_typed(entry.first.Scalar()), entry.first.Mark().line, depth + 1);
      const bool is_bare = entry.second.IsNull() && yaml.Style() == YAML::EmitterStyle::Flow;
      // YAML parses "{id:1a}" and the 5 in "{credits: 1,5}" as keys without a value.
      if (const size_t colon = child.key_.find(':'); is_bare && colon != std::string::npos) {
        child.text_ = child.key_.substr(colon + 1);
        child.key_.resize(colon);
      } else if (is_bare && is_digit(child.key_[0]) && !node.children_.empty() &&
                 !node.children_.back().text_.empty() &&
                 is_digit(node.children_.back().text_.back())) {
        node.children_.back().text_ += "," + child.key_;
        continue;
      }
      if (!keys.insert(child.key_).second)
        child.fail(fmt::format("'{}' is given twice. Remove one.", child.key_));
      node.children_.push_back(std::move(child));
    }
  }
};

namespace {

constexpr size_t kMostBytes = 4 << 20;

YAML::Node parse_yaml(const std::string& text, size_t tab_width) {
  try {
    return YAML::Load(repair_yaml(text, tab_width, false));
  } catch (const YAML::Exception&) {
    return YAML::Load(repair_yaml(text, tab_width, true));
  }
}

/// Compares the structure and keys of two trees, but not their values.
const Node* first_difference(const Node& one, const Node& other) {
  if (one.key() != other.key() || one.is_map() != other.is_map() ||
      one.is_list() != other.is_list())
    return &one;
  if (!one.is_map() && !one.is_list()) return nullptr;
  const std::vector<Node>& ones = one.children();
  if (ones.size() != other.children().size()) return &one;
  for (size_t i = 0; i < ones.size(); ++i) {
    if (const Node* found = first_difference(ones[i], other.children()[i])) return found;
  }
  return nullptr;
}

}  // namespace

Node Node::load(const fs::path& file) { return parse(read_file(file, kMostBytes + 1), file); }

Node Node::parse(const std::string& text, const fs::path& file) {
  if (text.size() > kMostBytes) at(file, 1).fail("the file is larger than 4 MiB. Split it up.");
  const std::string decoded = decode_text(text);
  std::optional<Node> root;
  std::optional<YAML::Exception> error;
  for (const size_t tab_width : {2, 4, 8}) {
    try {
      Node read =
          NodeBuilder{file.lexically_normal()}.build(parse_yaml(decoded, tab_width), "", 0, 0);
      if (!root) {
        root = std::move(read);
      } else if (const Node* unclear = first_difference(*root, read)) {
        unclear->fail("what belongs to this depends on how wide a tab is. Indent with spaces.");
      }
    } catch (const YAML::Exception& refusal) {
      if (!error || refusal.mark.line > error->mark.line) error.emplace(refusal);
    }
    if (!contains(decoded, "\t")) break;
  }
  if (root) return *root;
  at(file, error->mark.line + 1)
      .fail(fmt::format("this is not valid YAML ({}). Check the indentation, and quote text that "
                        "starts with * or {{, or that holds a comma or a colon inside brackets.",
                        error->msg));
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

std::string Node::plain_numbers(const std::string& typed) const {
  try {
    return normalize_numbers(typed);
  } catch (const std::invalid_argument& doubt) {
    fail(doubt.what());
  }
}

double Node::number() const {
  double value = 0;
  const std::string plain = plain_numbers(text());
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (error != std::errc{} || end != plain.data() + plain.size() || !std::isfinite(value) ||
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
