#pragma once

#include <string>

#include "gpu/trace/trace.hpp"

namespace warpmark::builder {

struct BuildError {
  std::string message;
  trace::SourceLine where;
  /// If the code was valid in CUDA 12, this says what CUDA 13 changed and what to write now.
  std::string toolkit_change;
  /// This names a source or header of the student's own that was not handed in.
  std::string missing_file;
  std::string missing_toolkit_header;
  /// This names a part of CUDA that broke the build and could not be run here anyway.
  std::string refused_feature;
  enum Stage { Other, Compiling, Linking } stage = Other;
  /// If the compiler's error lies in a file of the harness, these are its place and its words.
  trace::SourceLine in_harness;
  std::string harness_message;

  bool is_in_cuda_code() const;
};

/// Parses "file.cu(12): error: ..." or "file.c:12:5: error: ...". Other files give an empty line.
trace::SourceLine place_in(std::string_view line, const std::string& directory);

/// `directory` is where the build ran, relative to the submission.
BuildError first_error(const std::string& log, const std::string& directory, int cuda_major);

}  // namespace warpmark::builder
