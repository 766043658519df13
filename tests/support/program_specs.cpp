#include "program_specs.hpp"

namespace warpmark::test {

ProgramSpec::ProgramSpec(const std::string& program, const std::string& checks, const Files& files)
    : Folder(files) {
  write_file(path() / "assignment.yaml",
             "{format: 1, name: sample, title: Sample, machines: {card: a40}, parts: [1.yaml]}");
  write_file(path() / "1.yaml", "id: 1\ntitle: One\ncredits: 10\nprogram: {" + program +
                                    ", deductions: {others: 10}}\nchecks: [" + checks + "]\n");
}

}  // namespace warpmark::test
