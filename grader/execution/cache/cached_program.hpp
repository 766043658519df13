#pragma once

#include <optional>

#include "execution/cache/context.hpp"
#include "execution/runner/runner.hpp"

namespace warpmark::cache {

/// The card for this device; null for the virtual one. Throws CannotRun.
const card::Card* card_for(plan::Device device);

/// Builds and runs one folder's programs, but only as far as the evidence lacks the results.
class CachedProgram {
 public:
  struct Done {
    evidence::Run run;
    /// Where it goes in the evidence; empty if it came from there.
    std::string key;
  };

  /// `owner` tells this folder's evidence from that of others. A host program has no `machine`.
  CachedProgram(const submission::Submission& submission, plan::Plan plan,
                const models::Machine* machine, std::vector<fs::path> hidden, Context context,
                const std::string& owner);
  /// Takes the other's executable, if its plan gives the same. The other must live as long.
  void share_build_of(CachedProgram& other);

  /// Its programs may have nothing but their names. If it has an error too, they are those that
  /// built beside it. These three throw CannotRun.
  const builder::Build& build();
  runner::Runner runner(size_t program);
  Done run(size_t program, const runner::Request& request);

  bool has_run(size_t program, const runner::Request& request);
  /// Gives fresh runs their source lines, all at once, and adds them to the evidence.
  void finish(size_t program, const std::vector<std::pair<evidence::Run*, std::string>>& runs);

 private:
  /// Of the submission's files and of all tools. Evidence with another stamp is made anew.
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
