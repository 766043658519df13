#pragma once

#include <optional>

#include "execution/cache/context.hpp"
#include "execution/runner/runner.hpp"

namespace warpmark::cache {

/// Returns null for the virtual GPU. Throws CannotRun if a real card is missing.
const card::Card* card_for(plan::Device device);

/// Builds and runs one folder's programs, unless the evidence already holds the results.
class CachedProgram {
 public:
  struct Done {
    evidence::Run run;
    /// The run is to be cached under this key, which is empty if it came from the cache.
    std::string key;
  };

  /// `owner` prefixes this folder's cache keys. `machine` is null for a host program.
  CachedProgram(const submission::Submission& submission, plan::Plan plan,
                const models::Machine* machine, std::vector<fs::path> hidden, Context context,
                const std::string& owner);
  /// Reuses the executable of `other` if both plans build the same. `other` must outlive this.
  void share_build_of(CachedProgram& other);

  /// A cached build has only its programs' names. A failed build lists the programs that did
  /// compile. build(), runner() and run() throw CannotRun.
  const builder::Build& build();
  runner::Runner runner(size_t program);
  Done run(size_t program, const runner::Request& request);

  bool has_run(size_t program, const runner::Request& request);
  /// Resolves the source lines of all uncached runs in one pass, and caches those runs.
  void finish(size_t program, const std::vector<std::pair<evidence::Run*, std::string>>& runs);

 private:
  /// Hashes the submission's files and all tools. An entry with another stamp is stale.
  const std::string& stamp();
  void build_now();
  const std::string* kept(const std::string& key) const;
  std::string key_of(size_t program, runner::Request request) const;

  const submission::Submission& submission_;
  plan::Plan plan_;
  const models::Machine* machine_;
  std::vector<fs::path> hidden_;
  Context context_;
  std::string prefix_;
  std::string stamp_;
  CachedProgram* build_source_ = nullptr;
  std::optional<ScratchDirectory> scratch_;
  std::optional<builder::Toolchain> toolchain_;
  std::optional<builder::Build> build_;
};

}  // namespace warpmark::cache
