#pragma once

#include <functional>

#include "marking/spec/keys.hpp"

namespace warpmark::spec {

struct Assignment;
struct Program;

/// A family of check kinds registers an extension for the keys of `program` that its kinds share.
struct Extension {
  /// A program uses the extension if it has the first of these keys.
  std::vector<Key> keys;
  std::vector<Key> limit_keys;
  std::function<void(Program&, const Assignment&)> load;
  std::function<void(const Assignment&)> check;
};

inline std::vector<Extension>& extensions() {
  static std::vector<Extension> all;
  return all;
}

struct ExtensionRegistration {
  explicit ExtensionRegistration(Extension extension) {
    extensions().push_back(std::move(extension));
  }
};

}  // namespace warpmark::spec
