#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "execution/builder/toolchain.hpp"
#include "fixtures.hpp"
#include "support/text.hpp"

TEST_SUITE("recorded") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

const fs::path& recordings() {
  static const fs::path folder = source_path("tests/recorded");
  return folder;
}

/// The program and the headers beside it, built by one call of nvcc.
Files project(const std::string& name, const std::string& arguments) {
  Files files{{"Makefile", "program:\n\tnvcc -o program " + name + ".cu " + arguments + "\n"}};
  for (const fs::path& file : regular_files(recordings())) {
    if (file.extension() == ".cuh" || file == name + ".cu")
      files[file] = read_file(recordings() / file);
  }
  return files;
}

Command run(const std::string& name, const std::string& build) {
  if (build.empty())
    return test::warpmark({"run", recordings() / (name + ".cu"), "--machine", "h100"});
  // The headers emulate on the A40 some of what the H100 has instructions for.
  if (build == "debug")
    return test::warpmark({"run", Folder(project(name, "-G")).string(), "--machine", "a40"});
  REQUIRE(build == "separate");
  Files files = project(name, "-rdc=true shapes.cu");
  files["shapes.cu"] = "#include \"shapes_defined.cuh\"\n";
  return test::warpmark({"run", Folder(files).string(), "--machine", "h100"});
}

std::vector<double> numbers_in(const std::string& text) {
  std::vector<double> numbers;
  for (const std::string& word : split_words(text))
    numbers.push_back(std::strtod(word.c_str(), nullptr));
  return numbers;
}

/// "name ~ share floor values", as maths.cu explains it.
void check_within_bound(const std::string& printed, const std::string& recorded) {
  const size_t start = recorded.find(" ~ ") + 3;
  REQUIRE(printed.substr(0, start) == recorded.substr(0, start));
  const std::vector<double> ours = numbers_in(printed.substr(start));
  const std::vector<double> theirs = numbers_in(recorded.substr(start));
  REQUIRE(ours.size() == theirs.size());
  for (size_t i = 2; i < ours.size(); ++i) {
    INFO(recorded.substr(0, start), "case ", i - 2);
    if (std::isnan(theirs[i])) {
      CHECK(std::isnan(ours[i]));
    } else if (std::isinf(theirs[i])) {
      CHECK(ours[i] == theirs[i]);
    } else {
      CHECK(std::abs(ours[i] - theirs[i]) <= theirs[0] * std::max(std::abs(theirs[i]), theirs[1]));
    }
  }
}

}  // namespace

TEST_CASE("a program prints on the virtual GPU what it printed on hardware") {
  const char* choice = std::getenv("RECORDED");
  REQUIRE_MESSAGE(choice, "ctest names the program in RECORDED, such as maths or language/debug");
  const std::vector<std::string> parts = split(choice, '/');
  const Command result = run(parts[0], parts.size() > 1 ? parts[1] : "");
  const std::vector<std::string> printed = split(result.output, '\n');
  const std::vector<std::string> recorded =
      split(read_file(recordings() / (parts[0] + ".txt")), '\n');
  CAPTURE(result.errors);
  REQUIRE(printed.size() == recorded.size());
  for (size_t i = 0; i < printed.size(); ++i) {
    // The recording is CUDA 13's. CUDA 12 has an error code of its own for a wrong launch, and its
    // headers compute the other two wrongly.
    const auto is_here = [&](const char* word) { return contains(printed[i], word); };
    if (builder::Toolchain::cuda_major() < 13 &&
        (is_here("InvalidConfiguration") || is_here("labeled.meta_group_rank") ||
         is_here("countr_zero")))
      continue;
    if (contains(recorded[i], " ~ ")) {
      check_within_bound(printed[i], recorded[i]);
    } else {
      CHECK(printed[i] == recorded[i]);
    }
  }
}

}  // TEST_SUITE("recorded")
