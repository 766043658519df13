#include "execution/builder/loose_sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "execution/builder/windows_files.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kOutputs = "warpmark-build";
constexpr size_t kLongestName = 200;

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// nvcc hands names to a shell and splits them at commas, so a wrapper includes odd ones.
std::string safe_name(Workspace& workspace, const fs::path& source, size_t number) {
  const std::string name = source.string();
  if (name.find_first_of(",\"$`\\") == std::string::npos && source == proper_name(source))
    return "./" + name;
  const fs::path wrapper =
      fs::path(kOutputs) /
      fmt::format("source{}{}", number, proper_name(source).extension().string());
  write_file(workspace.folder() / wrapper, forwarder_to(kBuildRoot / source));
  return wrapper;
}

Words include_options(const submission::Submission& submission) {
  std::set<std::string> folders{"."};
  for (const fs::path& file : submission.files) {
    if (!submission.is_own(file) ||
        (submission.only_source && file.parent_path() != submission.folder))
      continue;
    const bool is_header = contains(".h.hpp.cuh.hh.hxx.", lower(file.extension().string()) + ".") &&
                           file.has_extension();
    for (fs::path folder = file.parent_path(); is_header && !folder.empty();
         folder = folder.parent_path()) {
      if (submission.is_own(folder) && shell_word(folder.string()) == folder.string() &&
          !contains(folder.string(), ","))
        folders.insert(folder);
    }
  }
  Words options;
  for (const std::string& folder : folders) options.push_back("-I" + folder);
  return options;
}

bool is_included(const fs::path& source, const std::string& dependencies) {
  const std::string name = replace_all(source.filename(), " ", "\\ ");
  const std::string words = replace_all(dependencies, "\n", " ") + " ";
  return contains(words, " " + name + " ") || contains(words, "/" + name + " ");
}

/// Two equal sources are no copies if a header that they include has differing versions.
bool is_copy(const submission::Submission& submission, const fs::path& first,
             const fs::path& second) {
  if (fs::file_size(submission.root / first) != fs::file_size(submission.root / second))
    return false;
  const std::string text = submission.read(first);
  if (text != submission.read(second)) return false;
  std::map<std::string, std::string> mentioned;
  return std::ranges::all_of(submission.files, [&](const fs::path& file) {
    if (!contains(text, file.filename().string() + '"')) return true;
    const std::string bytes = submission.read(file);
    return mentioned.try_emplace(file.filename(), bytes).first->second == bytes;
  });
}

class LooseBuild {
 public:
  LooseBuild(Workspace& workspace, const submission::Submission& submission,
             const std::vector<fs::path>& sources, const Macros& macros, bool lenient)
      : workspace_(workspace),
        sources_(sources),
        macros_(macros),
        lenient_(lenient),
        nvcc_(nvcc_command(lenient) + include_options(submission)) {
    fs::create_directories(workspace.folder() / kOutputs);
  }

  bool run() {
    if (sources_.size() == 1) return workspace_.run(nvcc_ + source_words(0) + link_words(0));
    std::vector<size_t> mains;
    Words others;
    bool is_whole = true;
    for (const size_t i : separate_units()) {
      if (!workspace_.run(nvcc_ + source_words(i) + Words{"-c", "-o", object_for(i)})) {
        is_whole = false;
      } else if (std::ranges::count(workspace_.symbols({"--defined-only"}, object_for(i)), "main") >
                 0) {
        mains.push_back(i);
      } else {
        others.push_back(object_for(i));
      }
    }
    // From an archive the linker takes only what a program needs, so a stray draft does no harm.
    const std::string archive = std::string(kOutputs) + "/others.a";
    if (!workspace_.run(Words{"ar", "rcs", archive} + others)) return false;
    for (const size_t i : mains) {
      is_whole &= workspace_.run(nvcc_ + Words{object_for(i)} +
                                 (others.empty() ? Words{} : Words{archive}) + link_words(i));
    }
    return is_whole;
  }

 private:
  Words source_words(size_t i) {
    const fs::path name = proper_name(sources_[i].filename());
    const bool as_cuda = name.extension() != ".cu" && (lenient_ || !plan::is_source(name));
    const auto macros = macros_.find(lower(name.string()));
    return (macros == macros_.end() ? Words{} : macros->second) +
           (as_cuda ? Words{"-x", "cu"} : Words{}) + Words{safe_name(workspace_, sources_[i], i)};
  }

  Words link_words(size_t i) const {
    return workspace_.toolchain().library_options() + Words{"-o", program_for(i)};
  }

  std::vector<size_t> separate_units() {
    std::vector<std::string> dependencies;
    for (size_t i = 0; i < sources_.size(); ++i) {
      const std::string list = object_for(i) + ".d";
      const bool listed =
          workspace_.ask(nvcc_ + source_words(i) + Words{"-MM", "-MT", "x", "-MF", list})
              .succeeded();
      dependencies.push_back(
          listed && fs::is_regular_file(fs::symlink_status(workspace_.folder() / list))
              ? read_file(workspace_.folder() / list)
              : "");
    }
    std::vector<size_t> units;
    for (size_t i = 0; i < sources_.size(); ++i) {
      bool included = false;
      for (size_t other = 0; other < sources_.size(); ++other) {
        included |= sources_[other].filename() != sources_[i].filename() &&
                    is_included(sources_[i], dependencies[other]);
      }
      if (!included) units.push_back(i);
    }
    return units;
  }

  static std::string object_for(size_t i) { return fmt::format("{}/unit{}.o", kOutputs, i); }

  std::string program_for(size_t i) const {
    std::string name = sources_[i].parent_path() / proper_name(sources_[i]).stem();
    name.erase(0, name.size() - std::min(name.size(), kLongestName));
    std::ranges::replace_if(
        name, [](char c) { return !is_letter(c) && !is_digit(c); }, '_');
    const fs::path folder = fs::path(kOutputs) / std::to_string(i);
    fs::create_directories(workspace_.folder() / folder);
    return folder / name;
  }

  Workspace& workspace_;
  const std::vector<fs::path>& sources_;
  const Macros& macros_;
  bool lenient_;
  Words nvcc_;
};

}  // namespace

Words nvcc_command(bool lenient) {
  // A missing return is harmless only without optimisation, so it forces the lenient build.
  const Words strict{"-O2", "-Xcompiler", "-Werror=return-type"};
  const Words permissive{"-std=c++20", "-rdc=true", "--extended-lambda",
                         "--expt-relaxed-constexpr"};
  return Words{"nvcc", "-Xcompiler", "-fopenmp"} + (lenient ? permissive : strict);
}

std::vector<fs::path> loose_sources_of(const submission::Submission& submission, bool takes_text) {
  if (submission.only_source) return {*submission.only_source};
  std::vector<fs::path> sources;
  for (const fs::path& file : submission.files) {
    const fs::path proper = proper_name(file);
    if (!plan::is_source(proper) || !submission.is_own(file)) continue;
    if (!plan::is_source(file) && (!takes_text || std::ranges::count(submission.files, proper) > 0))
      continue;
    const auto original = std::ranges::find_if(
        sources, [&](const fs::path& known) { return is_copy(submission, known, file); });
    if (original == sources.end()) {
      sources.push_back(file);
    } else if (file.filename().native().size() < original->filename().native().size()) {
      *original = file;
    }
  }
  return sources;
}

std::vector<fs::path> with_helpers(submission::Submission submission) {
  std::vector<fs::path> sources{std::exchange(submission.only_source, {}).value()};
  for (const fs::path& file : loose_sources_of(submission, false)) {
    const std::string words = join(split_words(decode_text(submission.read(file))), " ");
    if (file != sources.front() && !contains(words, "int main(") && !contains(words, "int main ("))
      sources.push_back(file);
  }
  return sources;
}

std::optional<BuildError> build_loose_sources(Workspace& workspace,
                                              const submission::Submission& submission,
                                              const std::vector<fs::path>& sources,
                                              const Macros& macros, bool lenient) {
  if (LooseBuild(workspace, submission, sources, macros, lenient).run()) return std::nullopt;
  return workspace.error();
}

}  // namespace warpmark::builder
