// Opens a made-up Moodle download of N students, and prints the seconds and the memory it takes.
#include <fmt/format.h>
#include <sys/resource.h>

#include <chrono>

#include "course/intake/class_list.hpp"
#include "course/platforms/zip_writer.hpp"

using namespace warpmark;

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: intake STUDENTS EMPTY_FOLDER");
  const fs::path folder = argv[2];
  const fs::path work = "reference/gpus";
  platforms::ZipWriter zip(folder / "download.zip");
  for (int id = 1; id <= std::stoi(argv[1]); ++id) {
    for (const fs::path& file : regular_files(work)) {
      zip.add(fmt::format("Student {0}_{0}_assignsubmission_file/{1}", id, file.string()),
              read_file(work / file));
    }
  }
  zip.finish();
  for (int call = 0; call < 2; ++call) {
    const auto start = std::chrono::steady_clock::now();
    intake::open_class(folder / "download.zip", folder / "unpacked");
    fmt::print("{:.2f} ",
               std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{}\n", usage.ru_maxrss * 1024 / 1'000'000);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
