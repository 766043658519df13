#include "execution/builder/windows_files.hpp"

#include <doctest/doctest.h>

#include "execution/builder/build_files.hpp"

TEST_SUITE("windows_files") {

using namespace warpmark;
using namespace warpmark::builder;

TEST_CASE("a name loses an added .txt and the case of its extension, and no more") {
  CHECK(proper_name("Src/Scale.CU.TXT") == "Src/Scale.cu");
  CHECK(proper_name("MAKEFILE.txt") == "Makefile");
  CHECK(proper_name("cmakelists.txt.txt") == "CMakeLists.txt");
  CHECK(proper_name("diffuse.cl.txt") == "diffuse.cl");
  for (const char* name : {"CMakeLists.txt", "notes.txt", "data.csv.txt", "Plot.PNG", "scale.cu"})
    CHECK(proper_name(name) == name);
}

TEST_CASE("an include means the file beside it, or else one whose path ends so") {
  const std::vector<fs::path> files{"util.h", "src/main.cu", "src/Util.h", "inc/gpu/timing.h.txt"};
  const auto meant = [&](const std::string& name) {
    return file_meant_by(name, "src/main.cu", files).value_or("none").string();
  };
  CHECK(meant("util.h") == "src/Util.h");
  CHECK(meant("..\\UTIL.H") == "util.h");
  CHECK(meant("..\\\\Inc\\\\GPU\\\\Timing.h") == "inc/gpu/timing.h.txt");
  CHECK(meant("gpu/timing.h") == "inc/gpu/timing.h.txt");
  CHECK(meant("C:\\Users\\ada\\timing.h") == "inc/gpu/timing.h.txt");
  CHECK(meant("sys/timing.h") == "none");
  CHECK(meant("ming.h") == "none");
}

TEST_CASE("a build file's names are spelt as on disk, and its own words stay") {
  const std::vector<fs::path> files{"src/scale.CU", "Include/timer.h.txt", "Makefile"};
  CHECK(respelt("include rules.mk\nSRC = Src\\Scale.cu \\\n\tinclude\\Timer.h\n"
                "Scale.o: $(SRC)\n\tnvcc -Iinclude -DSCALE=2 $(DIR)\\SCALE.CU\n",
                files) ==
        "include rules.mk\nSRC = src/scale.cu \\\n\tInclude/timer.h\n"
        "scale.o: $(SRC)\n\tnvcc -IInclude -DSCALE=2 $(DIR)/scale.cu\n");
  CHECK(respelt("add_executable(p SRC/Scale.cu)", files) == "add_executable(p src/scale.cu)");
}

TEST_CASE("a source gets the macros of its own command, and a CUDA compiler's prevail") {
  const Macros macros = macros_in(
      "g++ -DON_CPU -x c++ scale.cu -o cpu\n"
      "module load nvhpc; nvc++ -D TILE=32 \\\n -DNAME='\"a b\"' src/Scale.cu -o gpu\n"
      "nvc++ -DDEBUG scale.cu\ng++ -DN=4 -c util.cpp\ng++ -c plain.cpp\n");
  CHECK(macros == Macros{{"scale.cu", {"-DTILE=32", "-DNAME=\"a b\""}}, {"util.cpp", {"-DN=4"}}});
}

}  // TEST_SUITE("windows_files")
