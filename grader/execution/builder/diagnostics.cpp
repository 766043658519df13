#include "execution/builder/diagnostics.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "execution/builder/build.hpp"
#include "execution/builder/features.hpp"
#include "execution/builder/windows_files.hpp"
#include "submission/includes.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

bool is_linker_error(const std::string& line) {
  return contains(line, "undefined reference") || contains(line, "multiple definition") ||
         contains(line, "cannot find -l") || line.starts_with("nvlink error") ||
         line.starts_with("nvlink fatal");
}

bool is_compiler_error(const std::string& line) {
  return contains(line, "error:") || contains(line, "error #") || contains(line, " fatal  ") ||
         contains(line, " error  ") || is_linker_error(line);
}

/// Drops link errors that follow from compile errors, and a CPU version's errors beside CUDA's.
void keep_main_errors(std::vector<std::string>& errors, const std::string& directory) {
  if (!std::ranges::all_of(errors, is_linker_error)) std::erase_if(errors, is_linker_error);
  const auto is_in_cuda = [&](const std::string& line) {
    return is_cuda_text(place_in(line, directory).file);
  };
  if (std::ranges::none_of(errors, is_in_cuda)) return;
  std::erase_if(errors, [&](const std::string& line) {
    return !is_in_cuda(line) && plan::is_source(proper_name(place_in(line, directory).file));
  });
}

bool is_summary(const std::string& line) { return contains(line, "ld returned"); }

std::string change_in_cuda_13(const std::string& message) {
  // The host compiler puts names in single quotes.
  const std::string error = replace_all(message, "'", "\"");
  static const std::vector<std::pair<std::vector<std::string>, std::string>> changes{
      {{"cudaMemLocation"},
       "cudaMemPrefetchAsync and cudaMemAdvise take a cudaMemLocation in CUDA 13, such as "
       "{cudaMemLocationTypeDevice, 0}, in place of a device number."},
      {{"cudaThreadSynchronize", "cudaThreadExit", "cudaThreadSet", "cudaThreadGet"},
       "CUDA 13 dropped the cudaThread calls: write cudaDeviceSynchronize, cudaDeviceReset, "
       "cudaDeviceSetLimit and so on."},
      {{"\"clockRate\"", "\"memoryClockRate\"", "\"deviceOverlap\"", "\"kernelExecTimeoutEnabled\"",
        "\"computeMode\"", "\"maxTexture1DLinear\"", "\"singleToDoublePrecisionPerfRatio\"",
        "\"cooperativeMultiDeviceLaunch\""},
       "CUDA 13 dropped this field of cudaDeviceProp: ask cudaDeviceGetAttribute for it."},
      {{"texture is not a template", "cudaBindTexture", "cudaUnbindTexture",
        "\"texture\" does not name"},
       "CUDA 13 has no texture references; only texture objects remain."},
      {{"\"__shfl", "\"__ballot\"", "\"__any\"", "\"__all\"", "without \".sync\""},
       "CUDA 13 dropped the architectures that had warp functions without _sync: write "
       "__shfl_down_sync(0xffffffff, ...)."},
      {{"(\"cudaDeviceSynchronize\") from a __",
        "\"cudaDeviceSynchronize\" is undefined in device"},
       "In CUDA 13 a kernel cannot wait for its children: launch what follows into "
       "cudaStreamTailLaunch."},
      {{"Unsupported gpu architecture"}, "CUDA 13 dropped the architectures below sm_75."},
      {{"requires at least C++17"}, "CUDA 13's Thrust and CUB need -std=c++17 or later."},
      {{"nvToolsExt"}, "CUDA 13 has NVTX as <nvtx3/nvToolsExt.h> only, with no library to link."},
      {{"\"Sum\"", "\"Max\"", "\"Min\""},
       "CUDA 13's CUB dropped cub::Sum, Max and Min: write cuda::std::plus<>, cuda::maximum<> or "
       "cuda::minimum<>."},
  };
  for (const auto& [signs, change] : changes) {
    if (std::ranges::any_of(signs, [&](const std::string& sign) { return contains(error, sign); }))
      return change;
  }
  return "";
}

/// Some changes in CUDA 13 cause follow-up errors that do not name the change.
bool follows_from_a_change(const std::string& error) {
  const auto shows = [&](const char* sign) { return contains(error, sign); };
  const bool has_stream_for_flags =
      shows("\"cudaStream_t\"") && shows("parameter of type \"unsigned int\"");
  return has_stream_for_flags || shows("too few arguments") || shows("\"tex1D") ||
         shows("\"tex2D") || shows("\"tex3D") || shows("assembly aborted");
}

std::string toolkit_header_in(const std::string& error) {
  for (const char* header :
       {"nvml.h", "cublas_v2.h", "cublas.h", "cublasLt.h", "nvtx3/nvToolsExt.h", "curand.h",
        "curand_kernel.h", "cufft.h", "cusparse.h", "cuda_profiler_api.h", "cupti.h",
        "cusolverDn.h", "npp.h", "nvjpeg.h", "nvrtc.h"}) {
    if (contains(error, std::string(" ") + header + ": No such file")) return header;
  }
  return "";
}

std::string between(const std::string& text, std::string_view before, std::string_view after) {
  const size_t begin = text.find(before);
  const size_t end = begin == std::string::npos ? begin : text.find(after, begin + before.size());
  return end == std::string::npos ? ""
                                  : text.substr(begin + before.size(), end - begin - before.size());
}

/// The compiler echoes the #include, whose quotes tell the student's headers from the system's.
std::string own_header_in(const std::string& error, const std::string& log) {
  const std::string name =
      between(error, contains(error, "#error ") ? "#error " : "fatal error: ", ": No such file");
  return !name.empty() && contains(log, '"' + name + '"') ? name : "";
}

std::string own_source_in(const std::string& log) {
  for (const std::string& name :
       {between(log, "No rule to make target '", "'"),
        between(log, "cc1plus: fatal error: ", ": No such file"),
        std::string(trim(between(log, "Cannot find source file:\n\n", "\n")))}) {
    if (submission::is_c_text(name)) return name;
  }
  return "";
}

std::string refused_feature_in(const std::vector<std::string>& errors) {
  for (const std::string& error : errors) {
    if (contains(error, "not supported on .target '") || contains(error, "requires .target sm_") ||
        contains(error, "not supported for this GPU architecture")) {
      return "code for another architecture (" +
             printable(trim(error.substr(error.rfind(": ") + 1)), 120) + ")";
    }
    if (contains(error, "no member \"cluster_group\"") ||
        contains(error, "no member \"this_cluster\""))
      return "clusters on this machine (they need sm_90, as h100 and h200 have)";
    const std::string symbol = between(error, "undefined reference to `", "'");
    if (needs_closed_library(symbol) && !has_stand_in(symbol)) return refused_feature(symbol);
  }
  return "";
}

/// make gives the reason in the line before its "Error 127", and CMake in the lines after.
std::string complaint_in(const std::vector<std::string>& lines) {
  auto first = std::ranges::find_if(lines, [](const std::string& line) {
    return contains(line, "***") || contains(line, "Error");
  });
  if (first == lines.end()) return std::string(trim(join(lines, "\n")));
  auto last = first + 1;
  if (first->starts_with("CMake Error")) {
    while (last != lines.end() && last->starts_with(' ')) ++last;
  } else if (contains(*first, "] Error ") && first != lines.begin()) {
    --first;
  }
  return join(split_words(join({first, last}, " ")), " ");
}

}  // namespace

bool BuildError::is_in_cuda_code() const { return stage == Compiling && is_cuda_text(where.file); }

trace::SourceLine place_in(std::string_view line, const std::string& directory) {
  for (size_t at = line.find_first_of("(:"); at != std::string_view::npos;
       at = line.find_first_of("(:", at + 1)) {
    int number = 0;
    const auto [end, error] =
        std::from_chars(line.data() + at + 1, line.data() + line.size(), number);
    if (error != std::errc{} ||
        !line.substr(end - line.data()).starts_with(line[at] == '(' ? "):" : ":"))
      continue;
    const fs::path file =
        (fs::path(kBuildRoot) / directory / line.substr(0, at)).lexically_normal();
    return is_within(file, kBuildRoot)
               ? trace::SourceLine{file.lexically_relative(kBuildRoot), number}
               : trace::SourceLine{};
  }
  return {};
}

BuildError first_error(const std::string& log, const std::string& directory, int cuda_major) {
  std::vector<std::string> lines = split(log, '\n');
  std::vector<std::string> errors;
  std::ranges::copy_if(lines, std::back_inserter(errors), [](const std::string& line) {
    return is_compiler_error(line) && !is_summary(line);
  });
  if (errors.empty()) {
    return {.message = printable(complaint_in(lines), 400), .missing_file = own_source_in(log)};
  }
  const std::string feature = refused_feature_in(errors);
  keep_main_errors(errors, directory);
  BuildError error{printable(replace_all(errors[0], kBuildRoot, ""), 400),
                   place_in(errors[0], directory)};
  error.missing_toolkit_header = toolkit_header_in(errors[0]);
  error.missing_file = own_header_in(errors[0], log);
  error.refused_feature = feature;
  error.stage = is_linker_error(errors[0]) ? BuildError::Linking : BuildError::Compiling;
  if (error.where.file.empty() && contains(errors[0], "No such file"))
    error.missing_file = own_source_in(log);
  const auto is_change = [](const std::string& line) {
    return !change_in_cuda_13(line).empty() || follows_from_a_change(line);
  };
  if (cuda_major >= 13 && std::ranges::all_of(errors, is_change))
    error.toolkit_change = change_in_cuda_13(errors[0]);
  return error;
}

}  // namespace warpmark::builder
