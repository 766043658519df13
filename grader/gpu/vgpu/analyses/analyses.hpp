#pragma once

#include "gpu/vgpu/analyses/shadow.hpp"
#include "gpu/vgpu/run/execute.hpp"

namespace warpmark::vgpu {

/// Runs launches with every analysis. The memory must track which of its bytes are written.
class Analyses {
 public:
  Execution execute(const Grid& grid, Memory& memory, Budget budget, Observer* further = nullptr);

  /// Returns whether the race analysis ran out of room in some launch and dropped accesses.
  bool has_forgotten() const { return has_forgotten_; }

 private:
  ShadowPool pool_;
  bool has_forgotten_ = false;
};

}  // namespace warpmark::vgpu
