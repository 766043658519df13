#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

/// Finds tools and their libraries, which a cluster's modules may spread over many folders.
namespace warpmark::builder {

/// Every sandbox mounts the system's folders.
bool is_system_path(const fs::path& path);
/// No sandbox may mount a folder that contains the user's home, settings or scratch folders.
bool may_be_mounted(const fs::path& folder);
/// Returns the folder above the file's `bin`, `libexec` or `lib`, or else the file's own.
fs::path prefix_of(const fs::path& file);

/// Returns a command's output. The command runs unconfined, so it must never be a submission's.
std::string unconfined_output_of(const std::vector<std::string>& command);
std::vector<fs::path> files_named_in(const std::string& text);
std::vector<fs::path> libraries_of(const std::vector<fs::path>& files);
/// Returns the programs behind a g++, which may be a script, and its libstdc++.
std::vector<fs::path> parts_of_compiler(const fs::path& compiler);

std::vector<fs::path> users_library_folders();
std::vector<fs::path> own_library_folders();
/// Returns the libraries of the newest GCC runtime in the folders, which serves programs of any
/// GCC. Returns none if the system's runtime is the only one.
std::vector<fs::path> newest_runtime(const std::vector<fs::path>& folders);

}  // namespace warpmark::builder
