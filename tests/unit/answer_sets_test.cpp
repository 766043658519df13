#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "fixtures.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/rubric.hpp"
#include "support/text.hpp"

// Labelled answers to the bundled assignments. tests/data/README.md has the format.
TEST_SUITE("answer_sets") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// The file with the text in place of the value at `id`, which is one key or two.
std::string with_answer(const std::string& file, const std::string& id, const std::string& text) {
  const std::vector<std::string> keys = split(id, '.');
  const std::string indent(2 * (keys.size() - 1), ' ');
  const std::string key = indent + keys.back() + ":";
  const std::vector<std::string> lines = split(file, '\n');
  const auto starting = [&](auto from, const std::string& start) {
    return std::find_if(from, lines.end(),
                        [&](const auto& line) { return line.starts_with(start); });
  };
  const auto question = starting(lines.begin(), keys.front() + ":");
  const auto first = starting(question, key);
  REQUIRE(first != lines.end());
  REQUIRE(
      std::all_of(question + 1, first + 1, [](const auto& line) { return line.starts_with(' '); }));
  const auto end = std::find_if(first + 1, lines.end(),
                                [&](const auto& line) { return !line.starts_with(indent + " "); });
  // A \n is a line break, unless it starts LaTeX's \neq.
  std::string value = replace_all(replace_all(text, "\\neq", "\\\x01"), "\\n", "\n" + indent);
  return fmt::format("{}\n{} {}\n{}", join({lines.begin(), first}, "\n"), key,
                     replace_all(value, "\x01", "neq"), join({end, lines.end()}, "\n"));
}

class Marker {
 public:
  explicit Marker(const std::string& name)
      : assignment_(spec::load_assignment(source_path("specs") / name)),
        rubric_(pipeline::rubric_of(assignment_)),
        reference_(read_file(assignment_.material("reference") / assignment_.answers_file)) {
    for (const spec::Part& part : assignment_.parts) {
      if (!part.table) continue;
      fs::copy(assignment_.material("reference") / part.table->file, folder_.path());
    }
  }

  /// "pass", "review" or "fail", for the answer among the reference's others.
  std::string outcome_of(const std::string& id, const std::string& text) const {
    write_file(folder_.path() / assignment_.answers_file, with_answer(reference_, id, text));
    const pipeline::Options options{{id.substr(0, leading_digits(id))}};
    const result::Part part =
        pipeline::mark(assignment_, rubric_, submission::open_folder(folder_.path()), options)
            .parts.at(0);
    // The id may be that of a table's row.
    const auto item = std::ranges::find_if(part.items, [&](const result::Item& marked) {
      return marked.id == id || id.starts_with(marked.id + ".");
    });
    // An assumption has no credits of its own, and must leave its part alone.
    const result::Status status = item == part.items.end() ? part.status() : item->status;
    if (status == result::Status::Review) return "review";
    return status == result::Status::Passed ? "pass" : "fail";
  }

 private:
  const spec::Assignment assignment_;
  const pipeline::Rubric rubric_;
  const std::string reference_;
  const Folder folder_;
};

std::string outcome_of(const std::vector<std::string>& row) {
  static std::map<std::string, Marker> markers;
  return markers.try_emplace(row.at(0), row.at(0)).first->second.outcome_of(row.at(1), row.at(3));
}

void score(const fs::path& file) {
  const std::map<std::string, std::string> allowed{
      {"right", "pass|review"}, {"wrong", "fail|review"}, {"hedge", "review"}};
  std::map<std::string, std::map<std::string, int>> counts;
  std::string reviews;
  for (const auto& row : read_table(file)) {
    const std::string& label = row.at(2);
    const std::string outcome = outcome_of(row);
    const std::string line = fmt::format("{}: {}", outcome, join(row, "  "));
    ++counts[label][outcome];
    CHECK_MESSAGE(is_one_of(outcome, allowed.at(label)), line);
    if (label == "right" && outcome == "review") reviews += line + "\n";
  }
  std::string figures;
  for (auto& [label, count] : counts) {
    figures += fmt::format("{}: {} pass, {} go to review, {} lose credits\n", label, count["pass"],
                           count["review"], count["fail"]);
  }
  MESSAGE(fmt::format("{}\n{}{}", file.filename().string(), figures, reviews));
  auto& right = counts["right"];
  CHECK(20 * right["review"] <= right["pass"] + right["review"] + right["fail"]);
}

}  // namespace

TEST_CASE("right answers keep their credits, and wrong and hedged ones never pass") {
  if (const char* file = std::getenv("ANSWER_SET")) return score(file);
  const fs::path sets = source_path("tests/data/answer_sets");
  REQUIRE_FALSE(regular_files(sets).empty());
  for (const fs::path& file : regular_files(sets)) score(sets / file);
}

TEST_CASE("each form of an answer has its outcome") {
  for (const auto& row : read_table(source_path("tests/data/answer_forms.tsv"))) {
    const std::string outcome = outcome_of(row);
    CHECK_MESSAGE(outcome == row.at(2), fmt::format("{}: {}", outcome, join(row, "  ")));
  }
}

}  // TEST_SUITE("answer_sets")
