#include "execution/builder/uses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "support/bytes.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

using trace::SourceLine;
using trace::Use;

/// The names are still mangled.
using Found = std::map<std::pair<Use::Kind, std::string>, SourceLine>;

std::optional<SourceLine> students_line(const fs::path& path, int line) {
  const fs::path file = path.lexically_normal();
  if (line == 0 || !is_within(file, kBuildRoot) || contains(file.filename().string(), "cudafe1"))
    return std::nullopt;
  return SourceLine{file.lexically_relative(kBuildRoot), line};
}

/// Parses "/build/a.cu:12", with anything after the number.
std::optional<SourceLine> students_line(std::string_view text) {
  const std::string_view place = text.substr(0, text.find(" ("));
  const size_t colon = place.rfind(':');
  int line = 0;
  if (colon != std::string_view::npos)
    std::from_chars(place.data() + colon + 1, place.data() + place.size(), line);
  return students_line(place.substr(0, colon), line);
}

std::string_view enclosed(std::string_view text, char open, char close) {
  const size_t begin = text.find(open);
  const size_t end = text.rfind(close);
  return begin < end && end != std::string_view::npos ? text.substr(begin + 1, end - begin - 1)
                                                      : "";
}

/// objdump prints a function and a line when they change, and the chain of inlined calls before
/// each instruction.
void scan_host_code(const std::string& listing, Found& found) {
  constexpr std::string_view kInlined = "inlined by ";
  std::string innermost;
  std::optional<SourceLine> own;
  std::optional<SourceLine> inlined_at;
  std::string callee;
  std::istringstream lines(listing);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with(">:")) {
      own.reset();
    } else if (line.ends_with(':')) {
      innermost = line.substr(0, line.size() - (line.ends_with("():") ? 3 : 1));
    } else if (line.starts_with(kInlined)) {
      const auto caller = students_line(std::string_view(line).substr(kInlined.size()));
      if (caller && !inlined_at && !own) {
        found.try_emplace({Use::Call, callee.empty() ? innermost : callee}, *caller);
        inlined_at = caller;
      }
      callee = enclosed(std::string_view(line).substr(line.find(" (") + 1), '(', ')');
    } else if (line.starts_with('/')) {
      own = students_line(line);
    } else if (const size_t tab = line.find(":\t"); tab != std::string::npos) {
      const std::vector<std::string> words = split_words(line.substr(tab + 2));
      const std::string_view target = enclosed(line, '<', '>');
      if (const auto& where = own ? own : inlined_at; where && !words.empty()) {
        found.try_emplace({Use::Instruction, words.front()}, *where);
        if (!target.empty() && !contains(target, "+0x"))
          found.try_emplace({Use::Call, std::string(target.substr(0, target.find('@')))}, *where);
      }
      inlined_at.reset();
      callee.clear();
    }
  }
}

/// Reads one PTX module, whose tables of files and of names follow the code.
class PtxScan {
 public:
  explicit PtxScan(std::string_view text) : lines_(split(text, '\n')) {
    std::string* name = nullptr;
    for (const std::string& line : lines_) {
      const std::vector<std::string> words = split_words(replace_all(line, ",", " "));
      if (words.empty()) continue;
      if (words[0] == ".file" && words.size() > 2) {
        files_[words[1]] = enclosed(line, '"', '"');
      } else if (words[0].starts_with("$L__info_string")) {
        name = &names_[words[0].substr(0, words[0].size() - 1)];
      } else if (words[0] == ".b8" && name) {
        for (size_t i = 1; i < words.size(); ++i) {
          if (const int code = number(words[i]); code != 0)
            name->push_back(static_cast<char>(code));
        }
      } else {
        name = nullptr;
      }
    }
  }

  void add_to(Found& found) {
    bool awaits_callee = false;
    for (const std::string& line : lines_) {
      std::vector<std::string> words =
          split_words(replace_all(replace_all(line, ",", " "), ";", " "));
      std::erase_if(words, [](const std::string& word) { return word[0] == '@' || word == "{"; });
      if (words.empty()) continue;
      if (words[0] == ".loc" && words.size() > 2) locate(words, found);
      if (contains(line, ".entry ") || contains(line, ".func ")) where_.reset();
      if (!where_) continue;
      if (awaits_callee) {
        found.try_emplace({Use::Call, words[0]}, *where_);
        awaits_callee = false;
      } else if (is_letter(words[0][0]) && !words[0].ends_with(':') &&
                 !words[0].starts_with("param")) {
        found.try_emplace({Use::Instruction, words[0]}, *where_);
        awaits_callee = words[0].starts_with("call");
      }
    }
  }

 private:
  static int number(const std::string& word) {
    int value = 0;
    std::from_chars(word.data(), word.data() + word.size(), value);
    return value;
  }

  /// Parses ".loc FILE LINE COLUMN function_name NAME inlined_at FILE LINE COLUMN". The line of an
  /// outer call comes first, so deeper ones stay with it.
  void locate(const std::vector<std::string>& words, Found& found) {
    const auto own = students_line(files_[words[1]], number(words[2]));
    if (words.size() < 10 || own) {
      if (number(words[2]) != 0) where_ = own;
    } else if (const auto caller = students_line(files_[words[7]], number(words[8]))) {
      where_ = caller;
      found.try_emplace({Use::Call, names_[words[5]]}, *caller);
    }
  }

  std::vector<std::string> lines_;
  std::map<std::string, std::string> files_;
  std::map<std::string, std::string> names_;
  std::optional<SourceLine> where_;
};

void scan_device_code(std::string_view executable, Found& found) {
  for (size_t at = 0; (at = executable.find("\n.version ", at)) != std::string_view::npos;) {
    const size_t end = std::min(executable.find('\0', at), executable.size());
    PtxScan(executable.substr(at, end - at)).add_to(found);
    at = end;
  }
}

std::string output_of(const std::vector<std::string>& command, const Program& program,
                      const Toolchain& toolchain) {
  sandbox::Job job = toolchain.job(command, program.folder, false);
  job.limits.output_bytes = kGiB;
  ProcessOutcome outcome = sandbox::run(std::move(job));
  if (!outcome.succeeded())
    throw CannotRun(fmt::format("{} cannot read the program: {}", command.front(),
                                printable(trim(outcome.errors), 300)));
  return std::move(outcome.output);
}

}  // namespace

std::string qualified_name(std::string_view signature) {
  std::string plain;
  int depth = 0;
  for (const char c : replace_all(std::string(signature), "(anonymous namespace)::", "")) {
    if (c == '(' && depth == 0) break;
    depth += c == '<' || c == '[' ? 1 : 0;
    if (depth == 0) plain += c;
    depth -= (c == '>' || c == ']') && depth > 0 ? 1 : 0;
  }
  if (!contains(plain, "operator")) plain.erase(0, plain.rfind(' ') + 1);
  std::vector<std::string> parts = split(replace_all(plain, "::", ":"), ':');
  if (parts.size() < 3) return plain;
  // Libraries hide their version in an inline namespace, which programs do not write.
  if (parts[1].starts_with("__") || contains(parts[1], "_SM_") || parts[1].ends_with("_NS"))
    parts.erase(parts.begin() + 1);
  return join(parts, "::");
}

std::vector<Use> uses_of(const Program& program, const Toolchain& toolchain) {
  Found found;
  scan_host_code(output_of({"objdump", "--disassemble", "--line-numbers", "--inlines",
                            "--no-show-raw-insn", program.executable},
                           program, toolchain),
                 found);
  scan_device_code(Bytes::of_file(program.folder / program.executable).view(), found);
  // The demangler runs in the sandbox, since a short name can expand to terabytes.
  const ScratchDirectory scratch;
  std::string names;
  for (const auto& [key, where] : found) names += key.second + "\n";
  write_file(scratch.path() / "names", names);
  const std::vector<std::string> signatures = split(
      output_of({"sh", "-c", "c++filt --no-params <names"}, {scratch.path()}, toolchain), '\n');
  Found named;
  size_t index = 0;
  for (const auto& [key, where] : found) {
    const std::string& signature = signatures.at(index++);
    named.try_emplace({key.first, key.first == Use::Call ? qualified_name(signature) : key.second},
                      where);
  }
  std::vector<Use> uses;
  for (const auto& [key, where] : named) uses.push_back({key.first, key.second, where});
  return uses;
}

}  // namespace warpmark::builder
