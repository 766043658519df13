#include <doctest/doctest.h>

#include <png.h>

#include <fmt/format.h>

#include <functional>

#include "fixtures.hpp"
#include "support/text.hpp"

TEST_SUITE("data") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

const std::string kSolid =
    "threads,kernel [GB/s]\n32,150\n64,290\n128,515\n192,614\n256,644\n512,657\n1024,653\n";

/// The findings of a part for which everything is the reference's but the given files.
std::string verdict_with(const std::string& part, Files files) {
  for (const char* name :
       {"answers.yaml", "block_size.csv", "block_size.svg", "problem_size.csv", "problem_size.svg"})
    files.emplace(name, reference_file(name));
  std::erase_if(files, [](const auto& file) { return file.second.empty(); });
  return verdict_of(mark_files(part, files));
}

std::string with_blocks(const std::string& csv, const std::string& block_size = "256") {
  const std::string threads = std::to_string(168 * std::stoi(block_size));
  return verdict_with(
      "5", {{"block_size.csv", csv},
            {"answers.yaml", "5:\n  block_size: " + block_size + "\n  threads: " + threads}});
}

std::string with_answer(const std::string& from, const std::string& to) {
  return verdict_with("6", {{"answers.yaml", edited(reference_file("answers.yaml"), from, to)}});
}

std::string scaled(double factor) {
  std::string csv = "threads,kernel [GB/s]\n";
  for (const std::string& row : split(trim(kSolid.substr(csv.size())), '\n'))
    csv += fmt::format("{},{}\n", split(row, ',')[0], std::stod(split(row, ',')[1]) * factor);
  return csv;
}

std::string png_of(const std::function<uint8_t(int)>& shade) {
  png_image image{
      .version = PNG_IMAGE_VERSION, .width = 64, .height = 64, .format = PNG_FORMAT_GRAY};
  std::vector<uint8_t> pixels(4096);
  for (int i = 0; i < 4096; ++i) pixels[i] = shade(i);
  std::string bytes(1 << 16, '\0');
  size_t size = bytes.size();
  REQUIRE(png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr) !=
          0);
  return bytes.substr(0, size);
}

}  // namespace

TEST_CASE("data is read as programs and spreadsheets save it") {
  CHECK(with_blocks(kSolid) == "-");
  CHECK(with_blocks(edited(kSolid, "32,150", "16,inf\n３２,150")) == "-");
  CHECK(verdict_with("6", {{"problem_size.csv", edited(reference_file("problem_size.csv"), "\n1,",
                                                       "\n1,inf,")}}) == "-");
  CHECK(with_blocks(kSolid.substr(kSolid.find('\n') + 1)) == "-");
  CHECK(with_blocks(
            "My measurements\r\n\r\n" +
            replace_all(replace_all(kSolid, ",", ";"), "\n", ",5\r\n").replace(21, 2, "")) == "-");
  CHECK(with_blocks("# bw_MB_s time_s block_size\n150e3 1 32\n290e3 1 64\n515e3 1 128\n614e3 1 "
                    "192\n644e3 1 256\n657e3 1 512\n") == "-");
  CHECK(with_blocks(kSolid + "256,640\n256,12\nfailed,\n") == "-");
  CHECK(with_blocks("a,b,c\n1,2,3\n") == "- review:data-unclear+no-data");
  CHECK(with_blocks(kSolid + std::string(8 << 20, '\n')) == "- review:data-unclear+no-data");
}

TEST_CASE("answers are not taken for data, but a table among them may be") {
  const std::string answers =
      "2d.single: 3.3\n2d.double: 1.2\n3a.threads: 40000\n5.block_size: 256\n5.threads: 43008\n"
      "6.kernel_max: 654\n6.kernel_peak: 696\n";
  const auto verdict = [](const std::string& text) {
    return verdict_with("5", {{"block_size.csv", ""}, {"answers.yaml", text}});
  };
  CHECK_FALSE(contains(verdict(answers), "review"));
  CHECK(contains(verdict(answers + "\n32 150\n64 290\n128 515\n256 644\n512 657\n"), "review"));
}

TEST_CASE("data that is too short earns nothing") {
  CHECK(with_blocks("threads,kernel [GB/s]\n32,150\n128,515\n256,644\n512,657\n1024,653\n") ==
        "data-too-short");
  CHECK(with_blocks(
            "threads,kernel [GB/s]\n256,644\n320,650\n384,655\n512,657\n768,655\n1024,653\n") ==
        "data-too-short");
  CHECK(with_blocks("threads,kernel [GB/s]\n8,39\n16,78\n32,150\n64,290\n96,408\n128,515\n",
                    "128") == "data-too-short");
  CHECK(contains(verdict_with("6", {{"problem_size.csv", edited(reference_file("problem_size.csv"),
                                                                "\n1000000000,", "\n200000000,")}}),
                 "data-too-short"));
  CHECK(verdict_with("6", {{"problem_size.csv", edited(reference_file("problem_size.csv"), "\n1,",
                                                       "\n5,")}}) == "data-too-short");
}

TEST_CASE("data that the machine cannot give earns nothing, and another GPU's goes to review") {
  CHECK(with_blocks(scaled(1.1)) == "data-impossible");
  CHECK(with_blocks(scaled(10)) == "data-impossible");
  CHECK(with_blocks(kSolid + "2048,650\n") == "data-impossible");
  CHECK(with_blocks(scaled(2)) == "- review:data-odd");
  CHECK(with_blocks(scaled(0.3)) == "- review:data-odd");
  CHECK(verdict_with("6", {{"problem_size.csv", reference_file("problem_size.csv") +
                                                    "2,650,1\n"}}) == "data-impossible");
}

TEST_CASE("answers have to agree with the student's own data") {
  CHECK(with_blocks(kSolid, "192") == "-");
  CHECK(with_blocks(kSolid, "128") == "at-odds-with-data");
  CHECK(with_blocks(kSolid, "512") == "at-odds-with-data");
  CHECK(with_answer("transfer_max: 26.4", "transfer_max: 20") == "at-odds-with-data");
  CHECK(with_answer("transfer_peak: 31.5", "transfer_peak: 32") == "-");
  CHECK(with_answer("kernel_peak: 696", "kernel_peak: 900") == "wrong-gpu");
  CHECK(with_answer("94.0 %", "0.94") == "-");
  CHECK(with_answer("94.0 %", "94") == "-");
  CHECK(with_answer("94.0 %", "80 %") == "wrong-value");
}

TEST_CASE("the peak in L2 counts as the kernel's maximum") {
  const Files files{{"problem_size.csv",
                     "size,kernel [GB/s],d2h "
                     "[GB/"
                     "s]\n1,0.007,0.001\n1e2,0.7,0.1\n1e3,7,1\n1e4,70,6\n3e5,1300,24\n1e6,700,"
                     "25\n1e7,640,26\n1e9,650,26\n"},
                    {"answers.yaml",
                     "6: {kernel_max: 1300, transfer_max: 26, kernel_peak: 696, transfer_peak: "
                     "31.5, kernel_fraction: 1.87, transfer_fraction: 0.83}"}};
  CHECK(verdict_with("6", files) == "-");
}

TEST_CASE("simulated data can be ruled out by the spec") {
  const SpecCopy copy;
  copy.edit("gpus/assignment.yaml", "simulated_data_counts: true", "simulated_data_counts: false");
  CHECK(verdict_of(mark_part("5", source_path("reference/gpus"), true,
                             spec::load_assignment(copy.assignment()))) == "data-simulated");
}

TEST_CASE("a plot has to be a valid image with something on it") {
  const auto with_plot = [](const std::string& name, const std::string& bytes) {
    Files files{{"block_size.svg", ""}};
    files[name] = bytes;
    return verdict_with("5", files);
  };
  const std::string drawn = png_of([](int i) { return i % 65 == 0 ? 0 : 255; });
  CHECK(with_plot("block_size.png", drawn) == "-");
  CHECK(with_plot("plots/Part5.PNG", drawn) == "-");
  CHECK(with_plot("block_size.pdf", pdf_of("0 0 m 9 9 l S")) == "-");
  CHECK(with_plot("figure.png", drawn) == "- review:plot-unclear");
  CHECK(with_plot("block_size.png", png_of([](int) { return 255; })) == "plot-blank");
  CHECK(with_plot("block_size.pdf", pdf_of("0 0 9 9 re f")) == "plot-blank");
  CHECK(with_plot("block_size.svg", "<svg><rect width='9' height='9' fill='white'/></svg>") ==
        "plot-blank");
  CHECK(with_plot("block_size.png", drawn.substr(0, drawn.size() / 2)) == "plot-invalid");
  CHECK(with_plot("block_size.svg", "not a picture") == "plot-invalid");
  CHECK(with_plot("notes.txt", "none") == "missing-file");
}

}  // TEST_SUITE("data")
