#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

/// Where this machine keeps a tool and what the tool loads, as a cluster's modules spread them.
namespace warpmark::builder {

/// Every sandbox shows the system's folders.
bool is_system_path(const fs::path& path);
/// No sandbox may show a folder that holds the user's home, settings or scratch folders.
bool may_be_shown(const fs::path& folder);
/// The folder above the file's `bin`, `libexec` or `lib`, or else the file's own.
fs::path prefix_of(const fs::path& file);

/// What a command prints. It runs unconfined, so it must be the machine's and no submission's.
std::string answer_of(const std::vector<std::string>& command);
/// The words of a text that are absolute paths of files.
std::vector<fs::path> files_named_in(const std::string& text);
/// The shared libraries that these programs and libraries load.
std::vector<fs::path> libraries_of(const std::vector<fs::path>& files);
/// The programs behind a g++, which may be a script, and its libstdc++.
std::vector<fs::path> parts_of_compiler(const fs::path& compiler);

/// The folders of libraries on the user's LD_LIBRARY_PATH.
std::vector<fs::path> users_library_folders();
/// The folders from which warpmark's own libraries came.
std::vector<fs::path> own_library_folders();
/// The newest GCC runtime of those folders, by the names of its libraries; none if the system's is
/// the only one. The newest serves what any GCC has built, warpmark's own helpers included.
std::vector<fs::path> newest_runtime(const std::vector<fs::path>& folders);

}  // namespace warpmark::builder
