#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "service/term/work/answer_form.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

class Shortfall {
 public:
  Shortfall(const Files& files, const Files& starter) : files_(files), starter_(starter) {}

  std::vector<std::string> of(const spec::Part& part) const {
    std::vector<std::string> lacks;
    if (part.program) {
      const std::vector<std::string>& listed = part.program->plan.files;
      for (const std::string& name : listed) {
        if (!has({name}, false) &&
            std::ranges::count(part.program->plan.spare_headers, name, &plan::GivenFile::name) == 0)
          lacks.push_back("there is no " + name);
      }
      const bool has_source = std::ranges::any_of(files_, [&](const auto& file) {
        return plan::is_source(file.first) && is_changed(file);
      });
      if (lacks.empty() && !(listed.empty() ? has_source : has(listed, true)))
        lacks.emplace_back("the program is still the template");
    }
    if (part.table && !has({part.table->file}, true))
      lacks.push_back(fmt::format("there is no data in {}", part.table->file));
    for (const spec::Node& check : part.checks) {
      if (check["kind"].text() == "manual" && check.find("files") &&
          !has(check.texts_of("files"), true))
        lacks.push_back("there is no " + join(check.texts_of("files"), " or "));
      if (check["kind"].text() == "plot" &&
          !has({"*.svg", "*.png", "*.pdf", "*.jpg", "*.jpeg"}, true))
        lacks.emplace_back("there is no plot");
    }
    return lacks;
  }

 private:
  bool is_changed(const Files::value_type& file) const {
    const auto given = starter_.find(file.first);
    return given == starter_.end() || given->second != file.second;
  }

  bool has(const std::vector<std::string>& patterns, bool must_be_changed) const {
    return std::ranges::any_of(files_, [&](const auto& file) {
      return (!must_be_changed || is_changed(file)) &&
             std::ranges::any_of(patterns, [&](const fs::path& pattern) {
               return fnmatch(pattern.filename().c_str(), fs::path(file.first).filename().c_str(),
                              FNM_CASEFOLD) == 0;
             });
    });
  }

  const Files& files_;
  const Files& starter_;
};

}  // namespace

std::vector<std::string> what_is_missing(const Assignment& assignment, const Files& files,
                                         const Files& starter) {
  const spec::Assignment& keyless = assignment.spec->keyless;
  const auto answers = files.find(keyless.answers_file);
  const auto readings = read_form(assignment, answers == files.end() ? "" : answers->second);
  const std::vector<Field> fields = fields_of(assignment);
  std::vector<std::string> sentences;
  for (const spec::Part* part : keyless.chosen_parts(assignment.options.parts)) {
    std::vector<std::string> blank;
    std::vector<std::string> unclear;
    for (const Field& field : fields) {
      if (field.part != part || !field.is_needed()) continue;
      if (readings.at(field.id).text.empty()) blank.push_back(replace_all(field.id, ".why", ""));
      if (!readings.at(field.id).is_clear) unclear.push_back(field.id);
    }
    std::vector<std::string> lacks = Shortfall(files, starter).of(*part);
    if (!blank.empty()) lacks.push_back("there is no answer to " + join(blank, ", "));
    if (!unclear.empty())
      lacks.push_back("the form cannot use your answer to " + join(unclear, ", "));
    if (!lacks.empty())
      sentences.push_back(fmt::format("Part {}: {}.", part->id, join(lacks, "; ")));
  }
  return sentences;
}

}  // namespace warpmark::term
