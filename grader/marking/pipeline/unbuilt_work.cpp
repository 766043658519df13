#include "marking/pipeline/unbuilt_work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "execution/builder/windows_files.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::pipeline {
namespace {

using builder::proper_name;

constexpr size_t kMostSearchedBytes = 4 << 20;

/// Documents and archives may hold a program that a text search cannot see.
bool is_opaque(const fs::path& file) {
  return is_one_of(
      lower(file.extension().string()),
      ".pdf|.doc|.docx|.odt|.pages|.ppt|.pptx|.odp|.zip|.rar|.7z|.tar|.tgz|.gz|.xz|.bz2");
}

std::string searched_text_of(const fs::path& path) {
  const std::string bytes = read_file(path, kMostSearchedBytes);
  return is_opaque(path) ? bytes : decode_text(bytes);
}

/// The test also matches code inside a notebook's JSON, HTML or RTF.
bool looks_like_code(const std::string& text) {
  const auto shows = [&](const char* sign) { return contains(text, sign); };
  const std::initializer_list<const char*> signs{"#include", "__global__", "__kernel",
                                                 "void ",    "#pragma ",   "int main(",
                                                 "return ",  "for (",      "for("};
  return text.find('\0') == std::string::npos && shows("{") && shows(";") && shows("}") &&
         std::ranges::any_of(signs, shows);
}

bool is_cuda_program(const std::string& text) {
  return builder::mentions_kernels(text) && contains(text, "main(");
}

class UnbuiltWork {
 public:
  UnbuiltWork(const spec::Assignment& assignment, const spec::Program& program,
              const submission::Submission& submission)
      : submission_(submission), is_whole_(program.plan.files.empty()) {
    for (const spec::Part& part : assignment.parts) {
      if (!part.program) continue;
      std::ranges::copy(listed_by(*part.program), std::inserter(listed_, listed_.end()));
      for (const plan::GivenFile& file : part.program->plan.harness)
        handed_out_.insert(split_words(decode_text(file.text)));
    }
    for (const char* kind : {"student_template", "exercises"}) add_handed_out(assignment, kind);
    for (const fs::path& file : submission.files) {
      if (!plan::is_source(proper_name(file))) continue;
      all_sources_ += lower(text_of(file));
      const bool is_duplicate =
          proper_name(file) != file && std::ranges::count(submission.files, proper_name(file)) > 0;
      if (is_whole_ && !is_duplicate) built_.push_back(file);
    }
    if (!is_whole_) built_ = listed_by(program);
  }

  /// Returns files such as "scale.cu.txt" that differ from a "scale.cu" that was built.
  std::vector<std::string> duplicates() const {
    return files_that([&](const fs::path& file) {
      const fs::path proper = proper_name(file);
      return proper != file && std::ranges::count(built_, proper) > 0 &&
             split_words(text_of(file)) != split_words(text_of(proper));
    });
  }

  std::vector<std::string> documents() const { return files_that(is_opaque); }

  std::vector<std::string> code(bool (*fits)(const std::string&)) const {
    return files_that([&](const fs::path& file) {
      return !is_opaque(file) && std::ranges::count(built_, file) == 0 && fits(text_of(file));
    });
  }

  std::vector<std::string> beside_starter() const {
    const auto is_starter = [&](const fs::path& file) {
      return is_handed_out(file) && (!is_whole_ || is_cuda_program(text_of(file)));
    };
    if (std::ranges::none_of(built_, is_starter)) return {};
    if (!is_whole_) return code(looks_like_code);
    return files_that([&](const fs::path& file) { return is_cuda_program(text_of(file)); });
  }

  /// A build file chooses only one of several programs, and may be out of date.
  std::vector<std::string> rival_programs() const {
    std::set<std::vector<std::string>> texts;
    const std::vector<std::string> files = files_that([&](const fs::path& file) {
      return std::ranges::count(built_, file) > 0 && is_cuda_program(text_of(file)) &&
             !is_handed_out(file) && texts.insert(split_words(text_of(file))).second;
    });
    return files.size() > 1 ? files : std::vector<std::string>();
  }

 private:
  std::string text_of(const fs::path& file) const {
    return searched_text_of(submission_.root / file);
  }

  bool is_handed_out(const fs::path& file) const {
    return prose_.contains(file.filename()) || handed_out_.contains(split_words(text_of(file)));
  }

  std::vector<fs::path> listed_by(const spec::Program& program) const {
    std::vector<fs::path> files;
    for (const std::string& name : program.plan.files) {
      if (const auto file = builder::find_listed(submission_, name)) files.push_back(*file);
    }
    return files;
  }

  /// Skips files that a part lists, that a source includes, or that were handed out unchanged.
  std::vector<std::string> files_that(const std::function<bool(const fs::path&)>& fits) const {
    std::vector<std::string> found;
    for (const fs::path& file : submission_.files) {
      const std::string name = lower(proper_name(file.filename()).string());
      const bool is_included = !plan::is_source(name) && contains(all_sources_, name + '"');
      if (!listed_.contains(file) && !is_included && !submission::is_build_file(name) &&
          fits(file) && !is_handed_out(file))
        found.push_back(file);
    }
    return found;
  }

  void add_handed_out(const spec::Assignment& assignment, const char* kind) {
    const std::optional<fs::path> folder = assignment.material_if_any(kind);
    if (!folder) return;
    for (const fs::path& file : regular_files(*folder)) {
      handed_out_.insert(split_words(searched_text_of(*folder / file)));
      if (is_one_of(file.extension().string(), ".md|.yaml")) prose_.insert(file.filename());
    }
  }

  const submission::Submission& submission_;
  const bool is_whole_;
  std::vector<fs::path> built_;
  std::set<fs::path> listed_;
  std::string all_sources_;
  /// Files are compared by their words, so that line endings do not matter.
  std::set<std::vector<std::string>> handed_out_;
  /// Prose files are compared by name, since each student's handout has its own numbers.
  std::set<fs::path> prose_;
};

}  // namespace

std::optional<result::Finding> doubt_about_unbuilt_work(const spec::Assignment& assignment,
                                                        const spec::Program& program,
                                                        const submission::Submission& submission,
                                                        const builder::Build& build,
                                                        const result::Part& marks) {
  if (marks.findings.empty()) return std::nullopt;
  const auto found = [&](const char* code) {
    return std::ranges::count(marks.findings, code, &result::Finding::code) > 0;
  };
  const bool is_whole = program.plan.files.empty();
  const bool is_unlinked =
      is_whole && build.programs.empty() && build.error.stage == builder::BuildError::Linking;
  const UnbuiltWork work(assignment, program, submission);
  std::vector<std::string> files = work.duplicates();
  if (files.empty()) files = work.beside_starter();
  if (files.empty() && (found("missing-file") || is_unlinked)) files = work.code(looks_like_code);
  if (files.empty() && found("missing-file"))
    files.assign(submission.outward_links.begin(), submission.outward_links.end());
  if (files.empty() && is_whole && build.programs.size() == 1) files = work.rival_programs();
  if (files.empty() && is_whole && found("no-kernel")) files = work.code(is_cuda_program);
  if (files.empty() && found("missing-file") && build.error.message.empty())
    files = work.documents();
  if (files.empty()) return std::nullopt;
  return result::Finding{
      .code = "unbuilt-work",
      .message = fmt::format(
          "What warpmark built may not be the program that is meant. A marker should look at {}.",
          submission::some_of(files)),
      .file = files.front(),
      .hint = is_whole
                  ? "Hand in one program, as plain source files such as main.cu."
                  : fmt::format("Hand in the program as {}.", join(program.plan.files, " and ")),
      .credits = marks.max_score};
}

}  // namespace warpmark::pipeline
