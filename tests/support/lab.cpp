#include "lab.hpp"

#include <fmt/format.h>

namespace warpmark::test {

Lab::Lab(const std::string& part, const Files& files) : Folder(files) {
  write_file(path() / "assignment.yaml",
             "{format: 1, name: lab, title: Lab, machines: {card: a40}, parts: [1.yaml]}");
  write_file(path() / "1.yaml", "id: 1\ntitle: One\ncredits: 10\n" + part);
  write_file(path() / "handout/handout.md", "# Lab\n");
}

result::Part Lab::mark(const Files& work) const {
  return mark_part("1", Folder(work).path(), true, spec::load_assignment(string()));
}

std::string score_and_verdict(const result::Part& marks) {
  return fmt::format("{:g} {}{}{}", marks.score(), codes_of(marks.findings),
                     marks.reviews.empty() ? "" : " review " + codes_of(marks.reviews),
                     marks.not_run.empty() ? "" : " not-run");
}

std::string everything_in(const fs::path& folder) {
  std::string all;
  for (const fs::path& file : regular_files(folder))
    all += file.string() + "\n" + read_file(folder / file);
  return all;
}

}  // namespace warpmark::test
