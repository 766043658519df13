#include "course/platforms/gradescope/results.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "marking/report/terminal.hpp"
#include "support/text.hpp"

namespace warpmark::platforms {
namespace {

using Json = nlohmann::ordered_json;
using result::Status;

Json test_of(const result::Part& part) {
  const Status status = part.status();
  Json test{{"number", part.id}, {"name", part.title}};
  if (is_decided(status)) {
    test["score"] = part.score();
    test["max_score"] = part.max_score;
    test["status"] = name_of(status);
  } else {
    test["name"] = fmt::format("{} ({}: its {} credits are still open)", part.title,
                               name_of(status), part.max_score);
  }
  test["output"] = std::string(trim(report::to_text(part, {})));
  test["extra_data"] = {{"status", name_of(status)}};
  return test;
}

Json self_check_test(const result::Result& self_check) {
  return {{"name", "Self-check"},
          {"visibility", "visible"},
          {"output", std::string(trim(report::to_text(self_check, {})))}};
}

}  // namespace

std::string gradescope_results(const result::Result& marks,
                               const std::optional<result::Result>& self_check,
                               const std::string& visibility) {
  // Students may see this text before their marks, so it is the same for every submission.
  std::string output = "Marked by warpmark on its virtual GPU";
  output += marks.quick ? ", as with --quick: the cases that need gigabytes were left out." : ".";
  Json tests = Json::array();
  if (self_check) tests.push_back(self_check_test(*self_check));
  std::vector<std::string> open;
  for (const result::Part& part : marks.parts) {
    tests.push_back(test_of(part));
    if (!is_decided(part.status()))
      open.push_back(fmt::format("{} ({})", part.id, name_of(part.status())));
  }
  if (!open.empty()) {
    tests.push_back(
        {{"name", "This mark is NOT FINAL"},
         {"output", fmt::format("No credits are lost for what is still open: {} {}. The teaching "
                                "staff has to mark that.",
                                open.size() == 1 ? "part" : "parts", join(open, ", "))}});
    // Gradescope shows students no total while any test is hidden.
    tests.push_back({{"name", "Not final"},
                     {"visibility", "hidden"},
                     {"output",
                      "Gradescope's total leaves out the open parts. Export the submissions, and "
                      "mark them with `warpmark grade`."}});
  }
  for (Json& test : tests) test.emplace("visibility", visibility);
  const Json json{
      {"output", output},
      {"output_format", "text"},
      {"test_output_format", "text"},
      {"test_name_format", "text"},
      {"visibility", visibility},
      {"stdout_visibility", "hidden"},
      {"extra_data", {{"format", 1}, {"status", name_of(marks.status())}, {"quick", marks.quick}}},
      {"tests", tests}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warpmark::platforms
