// The reference solution on a real card, beside cuBLAS and the driver's own copies. Exits with 1 if
// a result is wrong or a target is missed.
#include <cublas_v2.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#define main reference_main
#include "../reference/gpus/scale.cu"
#undef main

namespace {

constexpr size_t kSize = size_t{1} << 28;
constexpr size_t kBytes = kSize * sizeof(double);
constexpr int kRepetitions = 16;
constexpr int kKernelRounds = 15;
constexpr int kTransferRounds = 7;

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", what);
  std::exit(EXIT_FAILURE);
}

/// From 1 to 2, with all bits in use: some cards are faster on zeros.
__device__ double value_at(size_t i, size_t seed) {
  return 1 + static_cast<double>((i + seed * kSize) * 0x9E3779B97F4A7C15 >> 12) * 0x1p-52;
}

__global__ void fill(double* values, size_t seed) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  values[i] = value_at(i, seed);
}

__device__ bool any_wrong = false;

__global__ void compare(const double* values, size_t seed, double factor) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (values[i] != value_at(i, seed) * factor) any_wrong = true;
}

/// Two arrays on the card; the first has fresh data for each measurement.
class Arrays {
 public:
  Arrays() {
    check(cudaMalloc(&first, kBytes), "allocating on the device");
    check(cudaMalloc(&second, kBytes), "allocating on the device");
  }
  void refill() { fill<<<kSize / 256, 256>>>(first, ++seed_); }
  void expect(const double* values, double factor) const {
    compare<<<kSize / 256, 256>>>(values, seed_, factor);
    check(cudaGetLastError(), "launching");
    bool wrong = true;
    check(cudaMemcpyFromSymbol(&wrong, any_wrong, sizeof wrong), "comparing");
    require(!wrong, "a result is wrong");
  }

  double* first = nullptr;
  double* second = nullptr;

 private:
  size_t seed_ = 0;
};

/// Bytes a second, read and written. `work` leaves the data times `factor` in `result`.
double bandwidth_of(Arrays& arrays, const double* result, double factor,
                    const std::function<void()>& work) {
  arrays.refill();
  const double seconds = seconds_for([&] {
    for (int i = 0; i < kRepetitions; ++i) work();
  });
  arrays.expect(result, factor);
  return 2.0 * kBytes * kRepetitions / seconds;
}

struct Configuration {
  size_t blocks = 0;
  int threads = 0;
};

double kernel_bandwidth(Arrays& arrays, Configuration launch) {
  return bandwidth_of(arrays, arrays.first, 1 << kRepetitions,
                      [&] { scale<<<launch.blocks, launch.threads>>>(arrays.first, kSize); });
}

/// The winner is measured anew, so that a lucky sample does not count.
Configuration best_configuration(Arrays& arrays) {
  Configuration best;
  double highest = 0;
  for (const int threads : {128, 256, 512, 1024}) {
    for (const int elements_per_thread : {1, 2, 3, 4, 8, 64, 1024}) {
      const Configuration launch{(kSize - 1) / threads / elements_per_thread + 1, threads};
      const double bandwidth = kernel_bandwidth(arrays, launch);
      if (bandwidth > highest) best = launch;
      highest = std::max(highest, bandwidth);
    }
  }
  return best;
}

using Samples = std::vector<double>;

double median(Samples samples) {
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

/// For copies over the link, which other work on the host slows by up to a third.
double fastest(const Samples& samples) { return *std::max_element(samples.begin(), samples.end()); }

bool meets(const char* what, double ours, double yardstick, double target) {
  const double ratio = ours / yardstick;
  std::printf("  %-32s %7.1f / %7.1f GB/s = %.3f (target %.2f%s)\n", what, ours / 1e9,
              yardstick / 1e9, ratio, target, ratio >= target ? "" : ", MISSED");
  return ratio >= target;
}

bool compare_kernels(Arrays& arrays, Configuration launch) {
  cublasHandle_t cublas = nullptr;
  require(cublasCreate(&cublas) == CUBLAS_STATUS_SUCCESS, "cuBLAS does not start");
  const auto scale_by_cublas = [&] {
    const double two = 2;
    require(cublasDscal(cublas, kSize, &two, arrays.first, 1) == CUBLAS_STATUS_SUCCESS,
            "cublasDscal failed");
  };
  const auto copy = [&] {
    check(cudaMemcpyAsync(arrays.second, arrays.first, kBytes, cudaMemcpyDeviceToDevice),
          "copying");
  };
  scale_by_cublas();
  copy();
  Samples ours, library, copies;
  for (int round = 0; round < kKernelRounds; ++round) {
    ours.push_back(kernel_bandwidth(arrays, launch));
    library.push_back(bandwidth_of(arrays, arrays.first, 1 << kRepetitions, scale_by_cublas));
    copies.push_back(bandwidth_of(arrays, arrays.second, 1, copy));
  }
  cublasDestroy(cublas);
  const bool beats_library = meets("kernel / cublasDscal", median(ours), median(library), 1);
  return meets("kernel / device-to-device copy", median(ours), median(copies), 0.98) &&
         beats_library;
}

/// Runs the whole reference program, and adds the bandwidths that it prints for its two copies.
void run_reference(Configuration launch, Samples& uploads, Samples& downloads) {
  std::string words[] = {"scale", std::to_string(kSize), "1", std::to_string(launch.blocks),
                         std::to_string(launch.threads)};
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  std::FILE* const output = std::tmpfile();
  require(output, "there is no room for a temporary file");
  std::fflush(stdout);
  const int terminal = dup(STDOUT_FILENO);
  dup2(fileno(output), STDOUT_FILENO);
  const int status = reference_main(static_cast<int>(arguments.size()), arguments.data());
  std::fflush(stdout);
  dup2(terminal, STDOUT_FILENO);
  close(terminal);

  std::rewind(output);
  double up = 0;
  double down = 0;
  const int figures = std::fscanf(
      output, "host to device %*f ms %lf GB/s %*[^\n] device to host %*f ms %lf", &up, &down);
  std::fclose(output);
  require(status == EXIT_SUCCESS && figures == 2, "the reference's report cannot be read");
  uploads.push_back(up * 1e9);
  downloads.push_back(down * 1e9);
}

bool compare_transfers(Arrays& arrays, Configuration launch) {
  double* pinned = nullptr;
  check(cudaMallocHost(&pinned, kBytes), "allocating on the host");
  const auto bare_copy = [](double* to, const double* from) {
    return kBytes /
           seconds_for([&] { check(cudaMemcpy(to, from, kBytes, cudaMemcpyDefault), "copying"); });
  };
  bare_copy(pinned, arrays.first);
  Samples uploads, downloads, bare_uploads, bare_downloads;
  for (int round = 0; round < kTransferRounds; ++round) {
    run_reference(launch, uploads, downloads);
    arrays.refill();
    bare_downloads.push_back(bare_copy(pinned, arrays.first));
    bare_uploads.push_back(bare_copy(arrays.second, pinned));
    arrays.expect(arrays.second, 1);
  }
  check(cudaFreeHost(pinned), "freeing");
  const bool up = meets("upload / bare pinned copy", fastest(uploads), fastest(bare_uploads), 0.95);
  return meets("download / bare pinned copy", fastest(downloads), fastest(bare_downloads), 0.95) &&
         up;
}

}  // namespace

int main() {
  cudaDeviceProp card;
  check(cudaGetDeviceProperties(&card, 0), "looking for a card");
  Arrays arrays;
  const Configuration launch = best_configuration(arrays);
  std::printf("  %s, best with %zu blocks of %d threads\n", card.name, launch.blocks,
              launch.threads);
  const bool kernel_is_fast = compare_kernels(arrays, launch);
  return compare_transfers(arrays, launch) && kernel_is_fast ? EXIT_SUCCESS : EXIT_FAILURE;
}
