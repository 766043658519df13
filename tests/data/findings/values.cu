// Shuffles and local variables that have no value, and atomics of another width: faulty and correct.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "cases.cuh"
namespace cg = cooperative_groups;

__global__ void highest(int* best) {
  int v = -5 - static_cast<int>(threadIdx.x);
  for (int d = 16; d > 0; d /= 2) v = max(v, __shfl_down_sync(~0u, v, d));  // BUG partial_last_warp
  if (threadIdx.x % 32 == 0) atomicMax(best, v);
}
CASE(partial_last_warp) {
  Buffer<int> best(1, -1000);
  highest<<<1, 52>>>(best);
  return best.front() == -5;
}

__global__ void sum_after_return(const float* in, float* out, int n) {
  __shared__ float parts[4];
  int t = threadIdx.x;
  if (t >= n) return;
  float v = in[t];
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);  // BUG lanes_have_returned
  if (t % 32 == 0) parts[t / 32] = v;
  __syncthreads();
  if (t == 0) *out = parts[0] + parts[1] + parts[2] + parts[3];
}
CASE(lanes_have_returned) {
  Buffer<float> in(100, 1), out(1);
  sum_after_return<<<1, 128>>>(in, out, 100);
  return out.front() == 100;
}

__global__ void sum_under_ballot(const int* in, int* out, int n, bool guards) {
  int lane = threadIdx.x;
  unsigned mask = __ballot_sync(~0u, lane < n);
  if (lane >= n) return;
  int v = in[lane];
  for (int d = 16; d > 0; d /= 2) {
    int other = __shfl_down_sync(mask, v, d);  // BUG source_outside_the_mask
    if (!guards || lane + d < n) v += other;
  }
  if (lane == 0) *out = v;
}
CASE(source_outside_the_mask) {
  Buffer<int> in(21, 1), out(1);
  sum_under_ballot<<<1, 32>>>(in, out, 21, false);
  return out.front() == 21;
}
CASE(guarded_by_the_count) {
  Buffer<int> in(21, 1), out(1);
  sum_under_ballot<<<1, 32>>>(in, out, 21, true);
  return out.front() == 21;
}

__global__ void count_rises(const int* in, int* count) {
  int v = in[threadIdx.x];
  int next = __shfl_down_sync(__activemask(), v, 1);  // BUG missing_lane_decides
  if (next < v) atomicAdd(count, 1);
}
CASE(missing_lane_decides) {
  Buffer<int> in(20, 7), count(1, 0);
  count_rises<<<1, 20>>>(in, count);
  return count.front() == 0;
}

__global__ void broadcast(int* out) {
  out[threadIdx.x] = __shfl_sync(0xFFFF, threadIdx.x + 1, 0);  // BUG mask_without_the_caller
}
CASE(mask_without_the_caller) {
  Buffer<int> out(32);
  broadcast<<<1, 32>>>(out);
  return total(out.all()) == 32;
}

__global__ void scan_of_totals(const int* in, int* out, unsigned mask) {
  __shared__ int totals[16];
  int t = threadIdx.x;
  if (t < 16) {
    int v = in[t];
    for (int d = 1; d < 16; d *= 2) {
      int other = __shfl_up_sync(mask, v, d);  // BUG named_lanes_wait_at_a_barrier
      if (t >= d) v += other;
    }
    totals[t] = v;
  }
  __syncthreads();
  out[t] = totals[t % 16];
}
static bool scans_totals(unsigned mask) {
  Buffer<int> in(16, 1), out(64);
  scan_of_totals<<<1, 64>>>(in, out, mask);
  return matches(out.all(), [](int i) { return i % 16 + 1; });
}
CASE(named_lanes_wait_at_a_barrier) { return scans_totals(~0u); }
CASE(half_a_warp_before_a_barrier) { return scans_totals(0xFFFF); }

__device__ __noinline__ double sum_of_eight(double v) {
  for (int d = 4; d > 0; d /= 2) v += __shfl_down_sync(0xFF, v, d);  // BUG upper_lane_is_used
  return v;
}
__global__ void second_stage(const double* in, double* out, int chosen) {
  __shared__ double all[8];
  if (threadIdx.x < 8) all[threadIdx.x] = sum_of_eight(in[threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 40) *out = all[chosen];
}
CASE(only_the_first_lane_is_used) {
  Buffer<double> in(8, 1), out(1);
  second_stage<<<1, 64>>>(in, out, 0);
  return out.front() == 8;
}
CASE(upper_lane_is_used) {
  Buffer<double> in(8, 1), out(1);
  second_stage<<<1, 64>>>(in, out, 7);
  return out.front() == 8;
}

__global__ void place_of_largest(const float* in, int* out) {
  float v = in[threadIdx.x];
  int at = threadIdx.x;
  for (int d = 8; d > 0; d /= 2) {
    float other = __shfl_down_sync(0xFFFF, v, d);
    int other_at = __shfl_down_sync(0xFFFF, at, d);
    if (other > v || (other == v && other_at < at)) v = other, at = other_at;
  }
  if (threadIdx.x == 0 && v > 0) *out = at;
}
CASE(argmax_in_half_a_warp) {
  auto host = numbers<float>(16);
  Buffer<float> in(host);
  Buffer<int> out(1);
  place_of_largest<<<1, 16>>>(in, out);
  return out.front() == std::max_element(host.begin(), host.end()) - host.begin();
}

__global__ void weighted(const int* in, int* out, int n) {
  int lane = threadIdx.x, v = in[lane], first;
  if (lane == 0) first = atomicAdd(out, 0);
  first = __shfl_sync(__activemask(), first, 0);
  for (int d = 1; d < 32; d *= 2) v += __shfl_down_sync(__activemask(), v, d) * (lane + d < n);
  out[1 + lane] = v + first;
}
CASE(missing_lanes_weigh_nothing) {
  Buffer<int> in(13, 1), out(14, 0);
  weighted<<<1, 13>>>(in, out, 13);
  return total(out.all()) == 91;
}

__global__ void sum_of_the_odd(const int* in, int* out) {
  if (in[threadIdx.x] % 2 == 0) return;
  cg::coalesced_group group = cg::coalesced_threads();
  float sum = cg::reduce(group, static_cast<float>(in[threadIdx.x]), cg::plus<float>());
  if (group.thread_rank() == 0) atomicAdd(out, static_cast<int>(sum));
}
CASE(coalesced_group_reduces) {
  auto host = numbers(75);
  Buffer<int> in(host), out(1, 0);
  sum_of_the_odd<<<1, 75>>>(in, out);
  for (int& x : host) x *= x % 2;
  return out.front() == total(host);
}

__global__ void own_histogram(const int* in, int* out, int n, int zeroed) {
  int bins[16];
  for (int b = 0; b < zeroed; ++b) bins[b] = 0;
  for (int k = 0; k < n; ++k) ++bins[in[k]];  // BUG local_bins_not_zeroed
  out[threadIdx.x] = bins[threadIdx.x];       // BUG local_bins_not_zeroed
}
CASE(local_bins_not_zeroed) {
  Buffer<int> in(numbers(64, 16)), out(16);
  own_histogram<<<1, 16>>>(in, out, 64, 8);
  return total(out.all()) == 64;
}
CASE(local_bins_zeroed_as_far_as_used) {
  Buffer<int> in(numbers(64, 8)), out(8);
  own_histogram<<<1, 8>>>(in, out, 64, 8);
  return total(out.all()) == 64;
}

__global__ void four_sums(const float* in, float* out, int n) {
  float sums[4];
  for (int k = 0; k < n; ++k)
    for (int j = 0; j < 4; ++j) sums[j] += in[4 * k + j];  // BUG array_in_registers_not_zeroed
  for (int j = 0; j < 4; ++j) out[4 * threadIdx.x + j] = sums[j];
}
CASE(array_in_registers_not_zeroed) {
  Buffer<float> in(40, 1), out(128);
  four_sums<<<1, 32>>>(in, out, 10);
  return total(out.all()) == 1280;
}

struct Hit {
  char is_there;
  double distance;
  int which;
};
__global__ void hits(const int* in, Hit* out, int n) {
  Hit found[4];
  for (int k = 0; k < n; ++k) {
    found[k].is_there = 1;
    found[k].distance = in[k];
    found[k].which = k;
  }
  out[threadIdx.x] = found[threadIdx.x % n];
}
CASE(local_structs_with_padding) {
  Buffer<int> in(3, 5);
  Buffer<Hit> out(32);
  hits<<<1, 32>>>(in, out, 3);
  return out.all()[4].which == 1;
}

__global__ void late_guard(const float* in, float* out, int n) {
  __shared__ float tile[64];
  int t = threadIdx.x;
  float v;
  if (t < n) v = in[t];
  tile[t] = v;
  __syncthreads();
  float twice = 2 * tile[t] + sinf(1e6f * t) * 0;
  if (t < n) out[t] = twice;
}
CASE(unset_value_is_dropped) {
  Buffer<float> in(50, 1), out(50);
  late_guard<<<1, 64>>>(in, out, 50);
  return total(out.all()) == 100;
}

__global__ void add_to_low_word(const unsigned* in, unsigned long long* sum) {
  atomicAdd(reinterpret_cast<unsigned*>(sum), in[threadIdx.x]);  // BUG word_of_a_long_sum
}
CASE(word_of_a_long_sum) {
  Buffer<unsigned> in(64, 1u << 30);
  Buffer<unsigned long long> sum(1, 0);
  add_to_low_word<<<1, 64>>>(in, sum);
  return sum.front() == 64ull << 30;
}

__global__ void add_with_carry(const unsigned* in, unsigned long long* sum) {
  unsigned *words = reinterpret_cast<unsigned*>(sum), v = in[threadIdx.x];
  if (atomicAdd(words, v) + v < v) atomicAdd(words + 1, 1);
}
CASE(long_sum_in_two_words) {
  Buffer<unsigned> in(64, 1u << 30);
  Buffer<unsigned long long> sum(1, 0);
  add_with_carry<<<1, 64>>>(in, sum);
  return sum.front() == 64ull << 30;
}

namespace {
__global__ void add_as_float(double* in, double* sum) {
  atomicAdd(reinterpret_cast<float*>(sum), in[threadIdx.x]);  // BUG float_on_a_double
}
}  // namespace
CASE(float_on_a_double) {
  Buffer<double> in(64, 1), sum(1, 0);
  add_as_float<<<1, 64>>>(in, sum);
  return sum.front() == 64;
}

__global__ void short_bins(unsigned short* bins, int weight) {
  int bin = threadIdx.x % 4;
  atomicAdd(reinterpret_cast<unsigned*>(bins) + bin / 2, weight << bin % 2 * 16);  // BUG packed_bin_overflows
}
CASE(packed_bins) {
  Buffer<unsigned short> bins(4, 0);
  short_bins<<<2, 64>>>(bins, 2000);
  return matches(bins.all(), [](int) { return 64000; });
}
CASE(packed_bin_overflows) {
  Buffer<unsigned short> bins(4, 0);
  short_bins<<<2, 64>>>(bins, 3000);
  return bins.all()[0] == bins.all()[1];
}

__global__ void largest_short(const short* in, short* best) {
  unsigned *word = reinterpret_cast<unsigned*>(best), seen = *word, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(word, assumed, assumed & 0xFFFF0000 | max(static_cast<short>(assumed), in[threadIdx.x]));
  } while (seen != assumed);
}
CASE(swap_of_the_enclosing_word) {
  auto host = numbers<short>(64);
  Buffer<short> in(host), best(2, 0);
  largest_short<<<1, 64>>>(in, best);
  return best.front() == *std::max_element(host.begin(), host.end());
}

__global__ void brighten(char* image, size_t step) { ++image[blockIdx.x * step + threadIdx.x]; }  // BUG pitch_ignored
CASE(pitch_ignored) {
  char* image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 100, 20);
  cudaMemset2D(image, pitch, 0, 100, 20);
  brighten<<<20, 100>>>(image, 100);
  char last = 0;
  cudaMemcpy(&last, image + 19 * pitch, 1, cudaMemcpyDeviceToHost);
  return last == 1;
}

__global__ void take_rows(int** rows) { rows[threadIdx.x] = static_cast<int*>(malloc(100000)); }
__global__ void begin_rows(int** rows) { *rows[threadIdx.x] = 1; }  // BUG heap_full memory_freed_early
CASE(heap_full) {
  Buffer<int*> rows(128);
  take_rows<<<1, 128>>>(rows);
  begin_rows<<<1, 128>>>(rows);
  return finish();
}
CASE(memory_freed_early) {
  Buffer<int*> rows(1, nullptr);
  {
    Buffer<int> row(1);
    int* start = row;
    cudaMemcpy(rows, &start, sizeof start, cudaMemcpyHostToDevice);
  }
  begin_rows<<<1, 1>>>(rows);
  return finish();
}
