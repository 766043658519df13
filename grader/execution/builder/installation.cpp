#include "execution/builder/installation.hpp"

#include <elf.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>

#include "support/process.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

constexpr const char* kStandardLibrary = "libstdc++.so.6";

bool is_readable_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable) && access(path.c_str(), R_OK) == 0;
}

/// Returns the highest N of GLIBCXX_3.4.N, or -1 if the folder has no 64-bit libstdc++.
int runtime_version_in(const fs::path& folder) {
  constexpr std::string_view kVersion = "GLIBCXX_3.4.";
  constexpr size_t kBytesWithNames = 4 << 20;
  if (!is_readable_file(folder / kStandardLibrary)) return -1;
  const std::string bytes = read_file(folder / kStandardLibrary, kBytesWithNames);
  if (bytes.size() <= EI_CLASS || bytes[EI_CLASS] != ELFCLASS64) return -1;
  long newest = 0;
  for (size_t at = 0; (at = bytes.find(kVersion, at)) != std::string::npos;)
    newest = std::max(newest, std::strtol(&bytes[at += kVersion.size()], nullptr, 10));
  return static_cast<int>(newest);
}

}  // namespace

bool is_system_path(const fs::path& path) {
  return std::ranges::any_of(std::array{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"},
                             [&](const char* folder) { return is_within(path, folder); });
}

bool may_be_mounted(const fs::path& folder) {
  std::error_code absent;
  const fs::path real = fs::canonical(folder, absent);
  if (absent) return false;
  const char* home = std::getenv("HOME");
  const char* scratch = std::getenv("TMPDIR");
  const std::array<fs::path, 3> private_folders{"/tmp", scratch ? scratch : "/tmp",
                                                home ? fs::path(home) / ".local/share" : "/tmp"};
  return std::ranges::none_of(private_folders, [&](const fs::path& held) {
    return is_within(fs::weakly_canonical(held, absent), real);
  });
}

fs::path prefix_of(const fs::path& file) {
  for (fs::path folder = file.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (is_one_of(folder.filename().string(), "bin|libexec|lib|lib64")) return folder.parent_path();
  }
  return file.parent_path();
}

std::string unconfined_output_of(const std::vector<std::string>& command) {
  static std::mutex mutex;
  static std::map<std::vector<std::string>, std::string> answers;
  const std::scoped_lock lock(mutex);
  if (!answers.contains(command)) {
    // env searches PATH, and turns a missing tool into harmless output.
    std::vector<std::string> words{"/usr/bin/env"};
    words.insert(words.end(), command.begin(), command.end());
    answers[command] = run_tool(words).output;
  }
  return answers.at(command);
}

std::vector<fs::path> files_named_in(const std::string& text) {
  std::vector<fs::path> files;
  for (const std::string& word : split_words(replace_all(text, "\"", " "))) {
    if (word.starts_with('/') && is_readable_file(word)) files.emplace_back(word);
  }
  return files;
}

std::vector<fs::path> libraries_of(const std::vector<fs::path>& files) {
  std::vector<std::string> command{"ldd"};
  for (const fs::path& file : files) {
    if (is_readable_file(file) && read_file(file, SELFMAG) == ELFMAG)
      command.push_back(fs::canonical(file));
  }
  return command.size() > 1 ? files_named_in(unconfined_output_of(command))
                            : std::vector<fs::path>();
}

std::vector<fs::path> parts_of_compiler(const fs::path& compiler) {
  std::string answers;
  for (const char* question : {"-print-prog-name=cc1plus", "-print-prog-name=as",
                               "-print-prog-name=ld", "-print-file-name=libstdc++.so.6"})
    answers += unconfined_output_of({compiler, question});
  return files_named_in(answers);
}

std::vector<fs::path> users_library_folders() {
  const char* path = std::getenv("LD_LIBRARY_PATH");
  std::vector<fs::path> folders;
  for (const fs::path entry : split(path ? path : "", ':')) {
    // An entry such as $PWD may hold a course's marks, which no program may read.
    if (entry.is_absolute() && contains(entry.string(), "/lib") && may_be_mounted(entry))
      folders.push_back((entry / "").lexically_normal().parent_path());
  }
  return folders;
}

std::vector<fs::path> own_library_folders() {
  std::vector<fs::path> folders;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* data) {
        auto& found = *static_cast<std::vector<fs::path>*>(data);
        const fs::path folder = fs::path(library->dlpi_name).parent_path().lexically_normal();
        if (folder.is_absolute() && std::ranges::count(found, folder) == 0) found.push_back(folder);
        return 0;
      },
      &folders);
  return folders;
}

std::vector<fs::path> newest_runtime(const std::vector<fs::path>& folders) {
  const auto has_its_own = [](const fs::path& folder) {
    return is_readable_file(folder / kStandardLibrary) && !is_readable_file(folder / "libc.so.6");
  };
  if (std::ranges::none_of(folders, has_its_own)) return {};
  const fs::path& newest = *std::ranges::max_element(folders, {}, runtime_version_in);
  std::vector<fs::path> libraries;
  for (const char* name : {kStandardLibrary, "libgcc_s.so.1", "libgomp.so.1"}) {
    if (is_readable_file(newest / name)) libraries.push_back(newest / name);
  }
  return libraries;
}

}  // namespace warpmark::builder
