#pragma once

#include <optional>
#include <set>

#include "authoring/solutions.hpp"
#include "marking/pipeline/options.hpp"

namespace warpmark::authoring {

/// Makes the folder that students get, which is itself a loadable assignment.
class Release {
 public:
  /// A practice release keeps the keys. The reference solution is run with `options`.
  Release(bool practice, pipeline::Options options);
  Release(const Release&) = delete;

  /// One Release may serve many variants of one assignment. Throws UsageError before it writes.
  void write(const spec::Assignment& assignment, const fs::path& out);
  const std::set<std::string>& remarks() const { return remarks_; }

 private:
  spec::Node without_unused(const spec::Node& root, const fs::path& folder);

  bool practice_;
  pipeline::Options options_;
  /// Variants share the reference's runs wherever their cases are the same.
  cache::Evidence runs_;
  std::optional<std::set<std::string>> unused_;
  std::set<std::string> remarks_;
};

}  // namespace warpmark::authoring
