#pragma once

#include <optional>
#include <string>
#include <vector>

#include "submission/submission.hpp"

/// Sources and build files as Windows and its editors leave them. The changes are made in a
/// build's copy, and move no line.
namespace warpmark::builder {

/// "scale.cu" for "scale.CU" and "scale.cu.txt", and "Makefile" for "makefile.txt".
fs::path proper_name(const fs::path& file);
/// Whether the two are one name to Windows, once they are proper.
bool is_same_name(const fs::path& first, const fs::path& second);
/// A source, a header, an OpenCL kernel or a build file, by its proper name.
bool is_program_text(const fs::path& file);
/// A .cu or .cuh file, by its proper name.
bool is_cuda_text(const fs::path& file);
/// A file that stands for another, whose name the compiler's messages then have.
std::string forwarder_to(const fs::path& file);

/// The file of `files` that an #include in `includer` means, in any letter case and with either
/// slash: the one beside it, or else the first whose path ends so.
std::optional<fs::path> file_meant_by(const std::string& name, const fs::path& includer,
                                      const std::vector<fs::path>& files);

/// Turns `sources` in the copy, and all of `files` that they include, into UTF-8 with LF, and lets
/// each #include find what it finds on Windows. `files` may hold absolute paths outside the copy.
void mend_sources(const fs::path& copy, std::vector<fs::path> sources,
                  const std::vector<fs::path>& files);

/// A Makefile or CMakeLists.txt with the files' and folders' names as they are on disk.
std::string respelt(const std::string& build_file, const std::vector<fs::path>& files);
/// Whether respell_names() would change anything.
bool has_misspelt_names(const submission::Submission& submission);
/// Gives each of the copy's files its proper name too, and respells its build files. This may spoil
/// a build file that was right, so it is for a second try.
void respell_names(const fs::path& copy, const std::vector<fs::path>& files);

}  // namespace warpmark::builder
