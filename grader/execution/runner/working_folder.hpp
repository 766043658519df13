#pragma once

#include "execution/runner/runner.hpp"

namespace warpmark::runner {

/// A run starts in this folder. It holds the submission, the harness and one case's inputs.
class WorkingFolder {
 public:
  WorkingFolder(const submission::Submission& submission, const builder::Program& program,
                const Request& request);

  const fs::path& path() const { return folder_.path(); }
  void collect(evidence::Run& run) const;

 private:
  void make_room_for(const fs::path& name) const;
  void watch();
  std::set<std::string> opened() const;

  const submission::Submission& submission_;
  const builder::Program& program_;
  const Request& request_;
  ScratchDirectory folder_;
  Descriptor watcher_;
  std::map<int, std::string> watched_;
};

}  // namespace warpmark::runner
