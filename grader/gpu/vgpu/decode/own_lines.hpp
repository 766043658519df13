#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/ptx/module.hpp"
#include "gpu/trace/trace.hpp"

namespace warpmark::vgpu {

/// For each location of a module, the innermost line of the submission's own that it was inlined
/// into.
class OwnLines {
 public:
  OwnLines(const ptx::Module& module, const std::string& source_root);

  trace::SourceLine at(int location) const;

 private:
  /// The files beneath the root, relative to it.
  std::map<int, std::string> files_;
  /// Line 0 where there is none.
  std::vector<ptx::Location> lines_;
};

}  // namespace warpmark::vgpu
