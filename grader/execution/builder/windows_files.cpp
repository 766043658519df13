#include "execution/builder/windows_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "execution/builder/toolchain.hpp"
#include "submission/includes.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

bool has_program_name(const fs::path& file) {
  return submission::is_c_text(file) || submission::is_build_file(file) ||
         lower(file.extension().string()) == ".cl";
}

std::string with_slashes(const std::string& name) {
  return replace_all(replace_all(name, "\\\\", "/"), "\\", "/");
}

std::string windows_form(const fs::path& file) { return lower(proper_name(file).native()); }

bool ends_with_path(const std::string& path, const std::string& end) {
  return path == end || path.ends_with("/" + end);
}

/// Redirects a possibly misspelt #include to a header that tries each spelling. The student's
/// spelling comes first, so code that already builds is built the same.
class SourceMender {
 public:
  SourceMender(const fs::path& copy, const std::vector<fs::path>& files) : copy_(copy) {
    for (const fs::path& file : files) namesakes_[windows_form(file.filename())].push_back(file);
  }

  void mend(std::vector<fs::path> sources) {
    waiting_ = std::move(sources);
    for (std::set<fs::path> done; !waiting_.empty();) {
      const fs::path file = std::move(waiting_.back());
      waiting_.pop_back();
      if (file.is_relative() && fs::exists(copy_ / file) && done.insert(file).second) rewrite(file);
    }
  }

 private:
  void rewrite(const fs::path& file) {
    const std::string bytes = read_file(copy_ / file);
    std::string text = decode_text(bytes);
    // DOS ended a file with Ctrl-Z.
    if (text.ends_with('\x1A')) text.pop_back();
    std::vector<std::string> lines = split(text, '\n');
    for (size_t i = 0; i < lines.size() && !submission::is_build_file(proper_name(file)); ++i) {
      const std::string written(submission::include_in(lines[i]));
      const std::string header = written.empty() ? "" : header_for(written, file, i + 1);
      if (header.empty()) continue;
      const std::string name = fmt::format(".warpmark-{}.h", headers_++);
      write_file(copy_ / file.parent_path() / name, header);
      lines[i].replace(lines[i].find(written), written.size(),
                       fmt::format("\"{}\" /* {} */", name, replace_all(written, "*", "")));
    }
    if (text = join(lines, "\n"); text != bytes) write_file(copy_ / file, text);
  }

  std::vector<std::string> spellings_of(const std::string& written, const fs::path& includer) {
    const std::string name = written.substr(1, written.size() - 2);
    const fs::path path = with_slashes(name);
    if (const auto own = file_meant_by(name, includer, namesakes_[windows_form(path.filename())])) {
      waiting_.push_back(*own);
      const bool is_exact =
          *own == (includer.parent_path() / name).lexically_normal() || ends_with_path(*own, name);
      if (is_exact) return {};
      return {fmt::format("<{}>", (kBuildRoot / *own).string())};
    }
    const std::string plain = lower(path.filename().string());
    if (!submission::is_c_text(path) || (path == name && path.filename() == plain)) return {};
    return {with_slashes(written), fmt::format("<{}>", (path.parent_path() / plain).string()),
            lower(with_slashes(written))};
  }

  std::string header_for(const std::string& written, const fs::path& includer, size_t line) {
    std::vector<std::string> spellings = spellings_of(written, includer);
    if (spellings.empty()) return "";
    spellings.insert(spellings.begin(), written);
    const std::string file = replace_all((kBuildRoot / includer).string(), "\\", "\\\\");
    const std::string place = fmt::format("#line {} \"{}\"", line, replace_all(file, "\"", "\\\""));
    std::string header = "#if 0\n";
    for (const std::string& spelling : spellings)
      header += fmt::format("#elif __has_include({0})\n{1}\n#include {0}\n", spelling, place);
    // GCC silently skips an #include that __has_include did not find, so #error reports it.
    return header + fmt::format("#else\n{}\n#error {}: No such file or directory\n#endif\n", place,
                                written.substr(1, written.size() - 2));
  }

  const fs::path& copy_;
  std::map<std::string, std::vector<fs::path>> namesakes_;
  std::vector<fs::path> waiting_;
  size_t headers_ = 0;
};

bool is_name_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '.' || (c & 0x80) != 0;
}

/// Backslashes that end a line or escape a space or a quote are kept.
std::string without_path_backslashes(std::string text) {
  for (size_t at = 0; (at = text.find('\\', at + 1)) != std::string::npos;) {
    const size_t next = text.find_first_not_of('\\', at);
    const auto is_in_path = [&](size_t i, std::string_view signs) {
      return i < text.size() && (is_name_character(text[i]) || contains(signs, {&text[i], 1}));
    };
    if (is_in_path(at - 1, ")}") && is_in_path(next, "$*%")) text.replace(at, next - at, "/");
  }
  return text;
}

/// Maps the Windows form of a file, folder or source stem to its spellings on disk.
using Spellings = std::multimap<std::string, std::string>;

std::string respelt_word(const std::string& word, const Spellings& spellings) {
  if (word.starts_with("-I")) return "-I" + respelt_word(word.substr(2), spellings);
  // Objects and programs are named after their sources.
  const std::string extension = fs::path(word).extension();
  if (is_one_of(lower(extension), ".o|.obj|.exe"))
    return respelt_word(fs::path(word).stem(), spellings) + extension;
  const auto [first, last] = spellings.equal_range(windows_form(word));
  const bool is_right =
      std::any_of(first, last, [&](const auto& entry) { return entry.second == word; });
  return first == last || is_right ? word : first->second;
}

}  // namespace

fs::path proper_name(const fs::path& file) {
  fs::path name = file.filename();
  if (lower(name.extension().string()) == ".txt" && has_program_name(name.stem()))
    name = name.stem();
  if (!has_program_name(name)) return file;
  for (const char* known : {"Makefile", "GNUmakefile", "CMakeLists.txt"}) {
    if (lower(known) == lower(name.string())) return file.parent_path() / known;
  }
  return file.parent_path() / name.replace_extension(lower(name.extension().string()));
}

bool is_same_name(const fs::path& first, const fs::path& second) {
  return windows_form(first) == windows_form(second);
}

bool is_program_text(const fs::path& file) { return has_program_name(proper_name(file)); }

bool is_cuda_text(const fs::path& file) {
  return is_one_of(proper_name(file).extension().string(), ".cu|.cuh");
}

std::string forwarder_to(const fs::path& file) {
  return fmt::format("#include <{}>\n", file.string());
}

std::optional<fs::path> file_meant_by(const std::string& name, const fs::path& includer,
                                      const std::vector<fs::path>& files) {
  fs::path path = fs::path(with_slashes(name)).lexically_normal();
  if (name.size() > 1 && name[1] == ':') path = path.filename();
  fs::path beside = (includer.parent_path() / path).lexically_normal();
  if (std::ranges::count(files, beside) > 0) return beside;
  const std::string loosely_beside = windows_form(beside);
  const std::string loose = windows_form(path);
  std::optional<fs::path> best;
  int best_fit = 0;
  for (const fs::path& file : files) {
    if (file == includer) continue;
    const std::string form = windows_form(file);
    const int fit = std::max({form == loosely_beside ? 3 : 0, ends_with_path(file, path) ? 2 : 0,
                              ends_with_path(form, loose) ? 1 : 0});
    if (fit > best_fit) std::tie(best, best_fit) = std::pair(file, fit);
  }
  return best;
}

void mend_sources(const fs::path& copy, std::vector<fs::path> sources,
                  const std::vector<fs::path>& files) {
  SourceMender(copy, files).mend(std::move(sources));
}

std::string respelt(const std::string& build_file, const std::vector<fs::path>& files) {
  Spellings spellings;
  for (const fs::path& file : files) {
    const fs::path proper = proper_name(file);
    for (const fs::path& step : proper) spellings.emplace(windows_form(step), step);
    if (submission::is_c_text(proper))
      spellings.emplace(lower(proper.stem().string()), proper.stem());
  }
  const std::string text = without_path_backslashes(build_file);
  std::string mended;
  for (auto at = text.begin(); at != text.end();) {
    const auto begin = std::find_if(at, text.end(), is_name_character);
    const auto end = std::find_if_not(begin, text.end(), is_name_character);
    const std::string word(begin, end);
    // Variables and keywords are in capitals, and directives and commands start a line.
    const bool is_in_path = contains(word, ".") || (end != text.end() && *end == '/');
    const bool is_keyword = std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
    const bool is_directive = is_one_of(word, "include|-include|make|test") && !is_in_path &&
                              (begin == text.begin() || contains("\n\t", {&begin[-1], 1}));
    mended.append(at, begin);
    mended += (is_keyword && !is_in_path) || is_directive ? word : respelt_word(word, spellings);
    at = end;
  }
  return mended;
}

bool has_misspelt_names(const submission::Submission& submission) {
  return std::ranges::any_of(submission.files, [&](const fs::path& file) {
    if (proper_name(file) != file && file.filename() != "makefile") return true;
    const std::string text =
        submission::is_build_file(file) ? decode_text(submission.read(file)) : "";
    return !text.empty() && respelt(text, submission.files) != text;
  });
}

void respell_names(const fs::path& copy, const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    const fs::path proper = proper_name(file);
    if (!fs::exists(copy / file) || (proper != file && fs::exists(copy / proper))) continue;
    if (submission::is_build_file(proper)) {
      const std::string text = respelt(read_file(copy / file), files);
      for (const fs::path& name : {file, proper}) write_file(copy / name, text);
    } else if (proper != file) {
      write_file(copy / proper, forwarder_to(kBuildRoot / file));
    }
  }
}

}  // namespace warpmark::builder
