#pragma once

#include <string>

#include "gpu/trace/trace.hpp"

namespace warpmark::builder {

/// The first error in the output of a compiler, a linker or a build tool.
struct BuildError {
  std::string message;
  trace::SourceLine where;
  /// Set when the code was right for CUDA 12: what CUDA 13 changed, and what to write now.
  std::string toolkit_change;
  /// Set when a source or header of the submission's own was not handed in.
  std::string missing_file;
  /// Set when it includes a header of the toolkit that is not installed here.
  std::string missing_toolkit_header;
  /// Set when it failed over a part of CUDA that the program could not use here anyway.
  std::string refused_feature;
  enum Stage { Other, Compiling, Linking } stage = Other;

  /// Whether the compiler names a line of one of the student's .cu or .cuh files.
  bool is_in_cuda_code() const;
};

/// The student's line in "file.cu(12): error: ..." from nvcc, or in "file.c:12:5: error: ...".
trace::SourceLine place_in(std::string_view line, const std::string& directory);

/// `directory` is where the build ran, relative to the submission.
BuildError first_error(const std::string& log, const std::string& directory, int cuda_major);

}  // namespace warpmark::builder
