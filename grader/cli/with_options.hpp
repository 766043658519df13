#pragma once

#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace warpmark::cli {

template <class Work>
auto with_options(const Arguments& arguments, Work work) {
  ProgressLine progress;
  return work(pipeline::Options{
      arguments.parts, arguments.quick, arguments.seed, arguments.assignment,
      [&](const std::string& step) { progress.show(step); }, device_of(arguments)});
}

}  // namespace warpmark::cli
