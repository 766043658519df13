#pragma once

#include <optional>
#include <string>
#include <vector>

#include "submission/submission.hpp"

/// Repairs files written on Windows. Only the build's copy changes, and no line moves.
namespace warpmark::builder {

/// Returns "scale.cu" for "scale.CU" and "scale.cu.txt", and "Makefile" for "makefile.txt".
fs::path proper_name(const fs::path& file);
bool is_same_name(const fs::path& first, const fs::path& second);
bool is_program_text(const fs::path& file);
bool is_cuda_text(const fs::path& file);
/// Returns the text of a file that only includes `file`, so that diagnostics name the latter.
std::string forwarder_to(const fs::path& file);

/// Resolves an #include in any letter case and with either slash, beside `includer` if possible.
std::optional<fs::path> file_meant_by(const std::string& name, const fs::path& includer,
                                      const std::vector<fs::path>& files);

/// Converts `sources` and what they include to UTF-8 with LF, and lets each #include find what it
/// finds on Windows. `files` may hold absolute paths outside the copy.
void mend_sources(const fs::path& copy, std::vector<fs::path> sources,
                  const std::vector<fs::path>& files);

/// Returns a build file's text with the names of files and folders spelt as they are on disk.
std::string respelt(const std::string& build_file, const std::vector<fs::path>& files);
bool has_misspelt_names(const submission::Submission& submission);
/// Adds proper names and respells build files. This can break a good build, so it is a fallback.
void respell_names(const fs::path& copy, const std::vector<fs::path>& files);

}  // namespace warpmark::builder
