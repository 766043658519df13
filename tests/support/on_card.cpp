#include "on_card.hpp"

#include <zlib.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "gpu/card/card.hpp"
#include "marking/pipeline/marking.hpp"
#include "support/error.hpp"
#include "support/serial.hpp"
#include "support/text.hpp"

namespace warpmark::test {
namespace {

using GzipFile = std::unique_ptr<gzFile_s, decltype(&gzclose)>;

const std::string kLoop =
    "for (int i = 0; i < repetitions; ++i) scale<<<blocks, threads>>>(device, size);";
const std::string kWarmUp = "scale<<<1, 1>>>(device, 0);";
const std::string kReport = "// A launch reads each element";
const std::string kBody = "const size_t stride = size_t{gridDim.x} * blockDim.x;";
const std::string kBeforeKernel = "// Neighbouring threads";

/// Pairs of what is there and what takes its place; "@" stands for the former.
std::string reference_with(const std::vector<std::pair<std::string, std::string>>& edits) {
  std::string text = reference_file("scale.cu");
  for (const auto& [from, to] : edits) text = edited(text, from, replace_all(to, "@", from));
  return text;
}

}  // namespace

bool has_card() {
  try {
    card::find_card();
    return true;
  } catch (const CannotRun& problem) {
    skip(std::string("there is no GPU: ") + problem.what());
    return false;
  }
}

result::Part mark_on_card(const std::string& name, const fs::path& folder,
                          const spec::Assignment& assignment, bool quick) {
  cache::Evidence evidence;
  const pipeline::Options options{.parts = {"4"},
                                  .quick = quick,
                                  .assignment_argument = "gpus",
                                  .device = plan::Device::Gpu,
                                  .evidence = &evidence};
  const result::Result result =
      pipeline::mark(assignment, submission::open_folder(folder), options);
  if (const char* recordings = std::getenv("RECORD_TO")) {
    const fs::path file = fs::path(recordings) / (name + ".gz");
    fs::create_directories(file.parent_path());
    const GzipFile packed(gzopen(file.c_str(), "wb9"), gzclose);
    const std::string bytes = to_cbor(evidence);
    gzfwrite(bytes.data(), 1, bytes.size(), packed.get());
  }
  return result.parts.at(0);
}

cache::Evidence load_recording(const fs::path& file) {
  const GzipFile packed(gzopen(file.c_str(), "rb"), gzclose);
  if (!packed) throw std::invalid_argument("no recording " + file.string());
  std::string text;
  std::array<char, 1 << 16> block{};
  for (int bytes = 0; (bytes = gzread(packed.get(), block.data(), block.size())) > 0;)
    text.append(block.data(), bytes);
  return from_cbor(text);
}

TimedSpec::TimedSpec() {
  const std::string part = "gpus/4-benchmark.yaml";
  edit(part, "    - name: the huge array", R"(    - name: beyond the caches
      arguments: {size: 2^24, repetitions: 3, blocks: 8192, threads: 256}
    - name: the huge array)");
  edit(part, "    index-overflow:\n",
       "    too-slow: {credits: 3, meaning: It is slow., hint: Coalesce.}\n    index-overflow:\n");
  edit(part, "  - kind: printed-figures", R"(  - kind: printed-figures
  - {kind: performance, case: beyond the caches, bandwidth: 90 %}
  - {kind: performance, case: beyond the caches, section: upload, time: 1.5, noise: 25 %})");
}

std::vector<Variant> card_variants() {
  const std::pair<std::string, std::string> with_cublas{"#include <chrono>",
                                                        "#include <cublas_v2.h>\n@"};
  const std::pair<std::string, std::string> with_handle{
      kWarmUp, "@ cublasHandle_t handle; cublasCreate(&handle); double number = 2;"};
  return {
      {"checks-with-cublas",
       reference_with({with_cublas,
                       with_handle,
                       {kReport, "cublasDasum(handle, size, device, 1, &number);\n@"}}),
       "-"},
      {"scales-with-cublas",
       reference_with({with_cublas,
                       with_handle,
                       {kLoop,
                        "for (int i = 0; i < repetitions; ++i) cublasDscal(handle, size, &number, "
                        "device, 1);"}}),
       "launch-config-ignored"},
      {"wrong-beside-cublas",
       reference_with({with_cublas, with_handle, {"i += stride", "i += size"}}), "no-grid-stride"},
      {"graph",
       reference_with(
           {{kLoop, "cudaGraphLaunch(ready, stream);"},
            {kWarmUp,
             "@ cudaStream_t stream; cudaStreamCreate(&stream); cudaGraph_t graph; cudaGraphExec_t "
             "ready;"
             "cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);" +
                 replace_all(kLoop, "threads>>>", "threads, 0, stream>>>") +
                 "cudaStreamEndCapture(stream, &graph); cudaGraphInstantiate(&ready, graph);"}}),
       "-"},
      {"asserting-check",
       reference_with({{"#include <chrono>", "#include <cassert>\n@"},
                       {kBeforeKernel,
                        "__global__ void verify(double* v) { if (v[0] != 0) printf(\"%f\", v[0]); "
                        "assert(v[0] == 0); }\n@"},
                       {kReport, "verify<<<1, 1>>>(device);\n@"}}),
       "-"},
      {"reset",
       reference_with({{"double* host = nullptr;", "cudaDeviceReset(); @"},
                       {"return EXIT_SUCCESS;", "cudaDeviceReset(); @"}}),
       "-"},
      {"pointer-on-device",
       reference_with({{"scale(double* values, size_t size) {",
                        "scale(double** table, size_t size) { double* values = *table;"},
                       {kWarmUp,
                        "double** table; cudaMalloc(&table, 8); cudaMemcpy(table, &device, 8, "
                        "cudaMemcpyHostToDevice);"},
                       {"threads>>>(device,", "threads>>>(table,"}}),
       "-"},
      {"fast", reference_file("scale.cu"), "-", true},
      {"strided",
       reference_with({{"values[i] *= 2.0;", "values[size % 2 == 0 ? i * 33 % size : i] *= 2.0;"}}),
       "too-slow", true},
      {"pageable",
       reference_with({{"check(cudaMallocHost(&host, bytes), \"allocating on the host\");",
                        "host = new double[size];"},
                       {"check(cudaFreeHost(host), \"freeing\");", ""}}),
       "too-slow", true},
      {"tires",
       reference_with(
           {{kBeforeKernel, "__device__ int launches;\n@"},
            {kBody,
             "if (launches > 30) return; @ if (threadIdx.x + blockIdx.x == 0) ++launches;"}}),
       "wrong-result", true},
  };
}

}  // namespace warpmark::test
