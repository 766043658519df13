#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "marking/spec/node.hpp"

namespace warpmark::spec {
namespace {

void emit(const Node& node, YAML::Emitter& out) {
  if (node.is_map()) {
    out << YAML::BeginMap;
    for (const Node& entry : node.entries()) {
      out << YAML::Key << entry.key() << YAML::Value;
      emit(entry, out);
    }
    out << YAML::EndMap;
  } else if (node.is_list()) {
    const std::vector<Node> items = node.items();
    if (std::ranges::none_of(items, &Node::is_map)) out << YAML::Flow;
    out << YAML::BeginSeq;
    for (const Node& item : items) emit(item, out);
    out << YAML::EndSeq;
  } else {
    out << (node.is_empty() ? "" : node.text());
  }
}

}  // namespace

Node Node::scalar(const std::string& key, const std::string& text) {
  Node node;
  node.key_ = key;
  node.text_ = text;
  return node;
}

Node Node::list(const std::string& key, std::vector<Node> items) {
  Node node = scalar(key, "");
  node.kind_ = Kind::List;
  node.children_ = std::move(items);
  return node;
}

Node Node::map(const std::string& key, std::vector<Node> entries) {
  Node node = list(key, std::move(entries));
  node.kind_ = Kind::Map;
  return node;
}

Node Node::with_key(const std::string& key) const {
  Node node = *this;
  node.key_ = key;
  return node;
}

Node Node::with_text(const std::string& text) const {
  Node node = *this;
  node.text_ = text;
  return node;
}

Node Node::with_children(std::vector<Node> children) const {
  Node node = *this;
  node.children_ = std::move(children);
  return node;
}

Node Node::with(const Node& entry) const {
  std::vector<Node> all = entries();
  const auto old = std::ranges::find(all, entry.key_, &Node::key_);
  (old == all.end() ? all.emplace_back() : *old) = entry;
  return with_children(std::move(all));
}

Node Node::without(const std::string& key) const {
  std::vector<Node> all = entries();
  std::erase_if(all, [&](const Node& entry) { return entry.key_ == key; });
  return with_children(std::move(all));
}

std::string Node::to_yaml() const {
  YAML::Emitter out;
  emit(*this, out);
  return std::string(out.c_str()) + "\n";
}

}  // namespace warpmark::spec
