#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/ptx/module.hpp"
#include "gpu/trace/trace.hpp"

namespace warpmark::vgpu {

/// Maps each location of a module to the innermost submission line that it was inlined into.
class OwnLines {
 public:
  OwnLines(const ptx::Module& module, const std::string& source_root);

  trace::SourceLine at(int location) const;

 private:
  std::map<int, std::string> files_;
  std::vector<ptx::Location> lines_;
};

}  // namespace warpmark::vgpu
