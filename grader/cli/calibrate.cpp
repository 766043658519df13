#include "cli/calibrate.hpp"

#include <fmt/format.h>

#include <iostream>

#include "cli/console.hpp"
#include "execution/runner/microbenchmarks.hpp"
#include "gpu/calibration/machine_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::cli {
namespace {

void check_outputs(const Arguments& arguments) {
  const auto& given = arguments.calibration;
  if (given.out.empty()) throw UsageError("--out needs a file name, or - for standard output.");
  for (const std::string& other : {given.raw, given.from}) {
    if (!other.empty() &&
        fs::weakly_canonical(fs::absolute(other)) == fs::weakly_canonical(fs::absolute(given.out)))
      throw UsageError(fmt::format("{}: is named twice. Give --out another file.", other));
  }
  for (const std::string& file : {given.out, given.raw}) {
    if (file == "-") continue;
    if (fs::is_directory(file))
      throw UsageError(fmt::format("{}: is a folder. Name a file in it.", file));
    if (fs::exists(file) && !arguments.overwrite)
      throw UsageError(fmt::format("{}: exists. Name another file, or give --overwrite.", file));
  }
}

std::string measure() {
  ProgressLine progress;
  return runner::measure_card([&](const std::string& step) { progress.show(step); });
}

}  // namespace

ExitStatus calibrate(const Arguments& arguments) {
  const auto& given = arguments.calibration;
  check_outputs(arguments);
  const bool measures = given.from.empty();
  const std::string records = measures ? measure() : read_file(given.from);
  if (!given.raw.empty()) save(given.raw, records);
  const calibration::MachineFile file = calibration::machine_file_of(
      {records, measures ? "the card's measurements" : given.from}, given.name);
  save(given.out, file.text);
  for (const std::string& warning : file.warnings) std::cerr << "warpmark: " << warning << '\n';
  if (given.out != "-" && given.raw != "-") {
    std::cout << fmt::format("wrote {}\nTo run a program on it: warpmark run FILE --machine {}\n",
                             given.out, shell_word(given.out));
  }
  return kClean;
}

}  // namespace warpmark::cli
