#pragma once

#include "marking/pipeline/single_run.hpp"

namespace warpmark::test {

class BuiltProgram {
 public:
  explicit BuiltProgram(const fs::path& source, const std::string& machine = "a40",
                        const std::vector<std::string>& compiler_options = {});

  result::RunResult run(const std::vector<std::string>& arguments = {}, bool fast = false) const;

 private:
  pipeline::RunOptions options_;
  pipeline::SingleProgram program_;
};

}  // namespace warpmark::test
