#include <doctest/doctest.h>

#include "execution/builder/diagnostics.hpp"
#include "execution/builder/features.hpp"
#include "execution/builder/mishaps.hpp"
#include "execution/builder/resource_usage.hpp"
#include "support/text.hpp"

TEST_SUITE("toolchain") {

using namespace warpmark;
using namespace warpmark::builder;

TEST_CASE("register counts are taken out of the log, and the linker's prevail") {
  trace::ResourceTable counts;
  const std::string rest = take_resource_usage(
      "ptxas info    : Compiling entry function '_Z5Errorv' for 'sm_86'\n"
      "    16 bytes stack frame, 8 bytes spill stores, 12 bytes spill loads\n"
      "ptxas info    : Used 8 registers, used 0 barriers, 360 bytes cmem[0]\n"
      "a.cu(3): warning\n"
      "ptxas info    : Compiling entry function 'k' for 'sm_86'\n"
      "ptxas info    : Used 10 registers\n"
      "nvlink info    : Function properties for 'k':\n"
      "nvlink info    : used 64 registers, used 1 barriers, 0 stack",
      counts);
  CHECK(counts == trace::ResourceTable{{"_Z5Errorv", {8, 20}}, {"k", {64, 0}}});
  CHECK(rest == "a.cu(3): warning");
}

TEST_CASE("calls are known by their feature") {
  CHECK(refused_feature("cudaMallocMipmappedArray") == "mipmaps (cudaMallocMipmappedArray)");
  CHECK(refused_feature("cusparseCreate") == "the closed library cuSPARSE (cusparseCreate)");
  CHECK(refused_feature("cublasSgetrfBatched") == "this part of cuBLAS (cublasSgetrfBatched)");
  CHECK(has_stand_in("cublasSgemm_v2"));
  CHECK_FALSE(has_stand_in("cusparseCreate"));
  for (const char* name : {"cudaMalloc", "cube_root", "fillArray", "add.s32"})
    CHECK(refused_feature(name).empty());
}

TEST_CASE("errors that CUDA 13 brought get a hint, unless others come with them") {
  const std::string typo = "\na.cu(9): error: expected a \";\"";
  for (
      const std::string error :
      {R"(a.cu(1): error: no suitable constructor exists to convert from "int" to "cudaMemLocation")",
       R"(a.cu(1): error: identifier "cudaThreadSynchronize" is undefined)",
       R"(a.cu(1): error: class "cudaDeviceProp" has no member "clockRate")",
       R"(a.cpp:1:2: error: 'struct cudaDeviceProp' has no member named 'computeMode')",
       R"(a.cu(1): error: texture is not a template
a.cu(2): error: no instance of overloaded function "tex1Dfetch")",
       R"(a.cu(1): error: identifier "__shfl_down" is undefined)",
       R"(ptxas a.ptx, line 3; error   : Instruction 'vote' without '.sync' is not supported
ptxas fatal   : Ptx assembly aborted due to errors)",
       R"(a.cu(1): error: namespace "cub" has no member "Sum")",
       "cpp_dialect.h:9:6: error: #error Thrust requires at least C++17.",
       "a.cu:1:10: fatal error: nvToolsExt.h: No such file or directory",
       "nvcc fatal   : Unsupported gpu architecture 'sm_60'"}) {
    CAPTURE(error);
    CHECK(contains(first_error(error, "", 13).toolkit_change, "CUDA 13"));
    CHECK(first_error(error, "", 12).toolkit_change.empty());
    CHECK(first_error(error + typo, "", 13).toolkit_change.empty());
  }
}

TEST_CASE("the CUDA program's error is not hidden by its CPU version's, nor by the linker's") {
  const BuildError error = first_error(
      "cpu.cpp:2:1: error: 'LARGE_INTEGER' does not name a type\n"
      "/build/main.cu:4: undefined reference to `run()'\n"
      "scale.cu(7): error: identifier \"cudaThreadSynchronize\" is undefined\n",
      "", 13);
  CHECK(error.where.file == "scale.cu");
  CHECK(error.is_in_cuda_code());
  CHECK_FALSE(error.toolkit_change.empty());
}

TEST_CASE("a tool that was killed is told from a source that only says so") {
  const auto mishap = [](const std::string& errors) {
    return mishap_in({Ending::Exited, 1, "", errors});
  };
  for (const std::string line :
       {"g++: fatal error: Killed signal terminated program cc1plus",
        "nvcc error   : 'cicc' died due to signal 9 (Kill signal)",
        "make: *** [Makefile:2: p] Killed", "clang: error: unable to execute command: Killed",
        "virtual memory exhausted: Cannot allocate memory"}) {
    CHECK(mishap("a.cu(1): warning: unused\n" + line) == line);
    CHECK(mishap(replace_all("a.cu:1:2: error: #error @\n    1 | #error @", "@", line)).empty());
  }
  CHECK(contains(mishap_in({Ending::Signalled, 9}), "signal 9"));
  CHECK(mishap_in({Ending::MemoryLimit, 9, "", "make: *** [p] Killed"}).empty());
  CHECK(
      tells_of_full_disk("a.cpp:9:1: fatal error: error writing to a.s: No space left on device"));
  CHECK_FALSE(tells_of_full_disk("a.cpp:1:1: error: static assertion failed: Disk quota exceeded"));
  CHECK_THROWS_AS(with_disk_full_check([] { write_file("/dev/full", "text"); }), CannotRun);
  CHECK_THROWS_AS(with_disk_full_check([] { read_file("/no/such/file"); }), UsageError);
}

}  // TEST_SUITE("toolchain")
