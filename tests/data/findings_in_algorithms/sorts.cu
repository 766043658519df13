// Sorts and histograms.
#include "cases.cuh"

static std::vector<int> sorted(std::vector<int> v) {
  std::sort(v.begin(), v.end());
  return v;
}
__device__ void order(int& a, int& b, bool up) {
  int x = a, y = b;
  if ((x > y) == up) {
    a = y;
    b = x;
  }
}

__global__ void bitonic_mixed(int* data) {
  __shared__ int s[256];
  int t = threadIdx.x;
  s[t] = data[t];
  for (int k = 2; k <= 256; k *= 2) {
    __syncthreads();
    for (int j = k / 2; j > 0; j /= 2) {
      if ((t ^ j) > t) order(s[t], s[t ^ j], (t & k) == 0);
      if (j >= 32)
        __syncthreads();
      else
        __syncwarp();
    }
  }
  data[t] = s[t];
}
CASE(bitonic_with_warp_stages) {
  auto host = numbers(256, 10000);
  Buffer<int> data(host);
  bitonic_mixed<<<1, 256>>>(data);
  return data.all() == sorted(host);
}

__global__ void bitonic_threshold(int* data) {
  __shared__ int s[128];
  int t = threadIdx.x;
  s[t] = data[t];
  for (int k = 2; k <= 128; k *= 2) {
    __syncthreads();
    for (int j = k / 2; j > 0; j /= 2) {
      int mine = s[t], other = s[t ^ j];  // BUG warp_stage_one_too_early
      if (j > 32) __syncthreads(); else __syncwarp();
      s[t] = ((t & k) == 0) == ((t & j) == 0) ? min(mine, other) : max(mine, other);  // BUG warp_stage_one_too_early
      if (j > 32) __syncthreads(); else __syncwarp();
    }
  }
  data[t] = s[t];
}
CASE(warp_stage_one_too_early) {
  Buffer<int> data(numbers(128, 10000));
  bitonic_threshold<<<1, 128>>>(data);
  return finish();
}

__global__ void merge_pass(const int* from, int* to, int width, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int start = i / (2 * width) * 2 * width, middle = min(start + width, n), end = min(middle + width, n);
  bool left = i < middle;
  int first = left ? middle : start, low = first, high = left ? end : middle, v = from[i];
  while (low < high) {
    int probe = (low + high) / 2;
    if (left ? from[probe] < v : from[probe] <= v) low = probe + 1; else high = probe;
  }
  to[start + (i - (left ? start : middle)) + (low - first)] = v;
}
CASE(merge_sort_by_rank) {
  auto host = numbers(777);
  Buffer<int> a(host), b(777);
  int *from = a, *to = b;
  for (int width = 1; width < 777; width *= 2, std::swap(from, to)) merge_pass<<<7, 128>>>(from, to, width, 777);
  return (from == a.data() ? a : b).all() == sorted(host);
}

__global__ void rank_sort(const int* keys, int* order_out, int n) {
  extern __shared__ int s[];
  for (int k = threadIdx.x; k < n; k += blockDim.x) s[k] = keys[k];
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x, rank = 0;
  if (i >= n) return;
  for (int k = 0; k < n; ++k) rank += s[k] < s[i];
  order_out[rank] = i;  // BUG ties_share_a_rank
}
CASE(ties_share_a_rank) {
  std::vector<int> host(200);
  for (int i = 0; i < 200; ++i) host[i] = i * 37 % 211;
  host[190] = host[4];
  Buffer<int> keys(host), out(200);
  rank_sort<<<4, 64, 200 * sizeof(int)>>>(keys, out, 200);
  return finish();
}

__global__ void split_sort(int* data, int bits) {
  __shared__ int s[128], ones[4];
  int t = threadIdx.x, v = data[t];
  for (int b = 0; b < bits; ++b) {
    bool one = v >> b & 1;
    unsigned votes = __ballot_sync(~0u, one);
    ones[t / 32] = __popc(votes);  // Every lane stores the same count.
    __syncthreads();
    int before = __popc(votes & ((1u << t % 32) - 1)), all = 0;
    for (int w = 0; w < 4; ++w) {
      all += ones[w];
      if (w < t / 32) before += ones[w];
    }
    s[one ? 128 - all + before : t - before] = v;
    __syncthreads();
    v = s[t];
  }
  data[t] = v;
}
CASE(radix_split) {
  auto host = numbers(128, 1024);
  Buffer<int> data(host);
  split_sort<<<1, 128>>>(data, 10);
  return data.all() == sorted(host);
}

__global__ void quick_rows(int* data, int n) {
  int* row = data + threadIdx.x * n;
  int stack[48], top = 0;
  stack[top++] = 0;
  stack[top++] = n - 1;
  while (top > 0) {
    int high = stack[--top], low = stack[--top], at = low;
    for (int k = low; k <= high; ++k) {
      int v = row[k];
      if (k == high || v < row[high]) {
        row[k] = row[at];
        row[at++] = v;
      }
    }
    if (at - 2 > low) stack[top++] = low, stack[top++] = at - 2;
    if (at < high) stack[top++] = at, stack[top++] = high;
  }
}
CASE(quicksort_with_a_local_stack) {
  auto host = numbers(48 * 21);
  Buffer<int> data(host);
  quick_rows<<<1, 48>>>(data, 21);
  for (int r = 0; r < 48; ++r) std::sort(host.begin() + r * 21, host.begin() + r * 21 + 21);
  return data.all() == host;
}

__global__ void smallest_k(const int* in, int* out, int n, int k) {
  int best[6], where[6], have = 0;
  for (int i = 0; i < n; ++i) {
    int v = in[threadIdx.x * n + i], j = have;
    for (; j > 0 && best[j - 1] > v; --j) {
      best[j] = best[j - 1];  // BUG top_k_needs_a_spare_slot
      if (j < k) where[j] = where[j - 1];
    }
    if (j < k) best[j] = v, where[j] = i;
    have = min(have + 1, k);
  }
  for (int j = 0; j < have; ++j) out[threadIdx.x * k + j] = where[j];
}
CASE(top_k_needs_a_spare_slot) {
  Buffer<int> in(numbers(32 * 20)), out(32 * 6);
  smallest_k<<<1, 32>>>(in, out, 20, 6);
  return finish();
}

__global__ void matched_histogram(const int* in, int* bins, int n) {
  __shared__ int mine[4][32];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  mine[warp][lane] = 0;
  for (int i = blockIdx.x * 128 + threadIdx.x; i < n; i += gridDim.x * 128) {
    __syncwarp();
    unsigned peers = __match_any_sync(~0u, in[i]);
    if (lane == __ffs(peers) - 1) mine[warp][in[i]] += __popc(peers);
  }
  __syncthreads();
  if (warp == 0) atomicAdd(&bins[lane], mine[0][lane] + mine[1][lane] + mine[2][lane] + mine[3][lane]);
}
CASE(histogram_by_match) {
  auto host = numbers(2048, 32);
  Buffer<int> in(host), bins(32, 0);
  matched_histogram<<<2, 128>>>(in, bins, 2048);
  return matches(bins.all(), [&](int b) { return std::count(host.begin(), host.end(), b); });
}

__global__ void byte_counters(const int* in, int* bins, int n) {
  __shared__ __align__(4) unsigned char counts[16][64];
  int t = threadIdx.x;
  auto* words = reinterpret_cast<unsigned*>(counts);
  for (int w = t; w < 256; w += 64) words[w] = 0;
  __syncthreads();
  for (int i = blockIdx.x * 64 + t; i < n; i += gridDim.x * 64) counts[in[i]][t]++;
  __syncthreads();
  if (t >= 16) return;
  unsigned sum = 0;
  for (int w = 0; w < 16; ++w) sum = __dp4a(words[t * 16 + w], 0x01010101u, sum);
  atomicAdd(&bins[t], sum);
}
CASE(histogram_with_a_byte_per_thread) {
  auto host = numbers(5000, 16);
  Buffer<int> in(host), bins(16, 0);
  byte_counters<<<3, 64>>>(in, bins, 5000);
  return matches(bins.all(), [&](int b) { return std::count(host.begin(), host.end(), b); });
}

__global__ void half_word_bins(const int* in, unsigned short* bins) {
  int b = in[blockIdx.x * blockDim.x + threadIdx.x];
  auto* word = reinterpret_cast<unsigned*>(reinterpret_cast<size_t>(bins + b) & ~size_t(3));
  atomicAdd(word, b % 2 ? 0x10000u : 1u);
}
CASE(histogram_of_half_words) {
  auto host = numbers(1024, 50);
  Buffer<int> in(host);
  Buffer<unsigned short> bins(50, 0);
  half_word_bins<<<8, 128>>>(in, bins);
  return matches(bins.all(), [&](int b) { return std::count(host.begin(), host.end(), b); });
}

__global__ void cast_bins(const int* in, unsigned short* bins) {
  int b = in[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(reinterpret_cast<unsigned*>(bins + b), 1u);  // BUG atomic_on_a_short
}
CASE(atomic_on_a_short) {
  Buffer<int> in(numbers(1024, 50));
  Buffer<unsigned short> bins(64, 0);
  cast_bins<<<8, 128>>>(in, bins);
  return finish();
}

__global__ void range_histogram(const float* in, int* bins, float low, float high, int n) {
  __shared__ int mine[20];
  __shared__ int outliers;
  if (threadIdx.x < 20) mine[threadIdx.x] = 0;
  if (threadIdx.x == 0) outliers = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    if (in[i] < low || in[i] > high) {
      atomicAdd(&outliers, 1);
      continue;
    }
    atomicAdd(&mine[int((in[i] - low) / (high - low) * 20)], 1);  // BUG maximum_falls_past_the_last_bin
  }
  __syncthreads();
  if (threadIdx.x <= 20) bins[threadIdx.x] = threadIdx.x < 20 ? mine[threadIdx.x] : outliers;
}
CASE(maximum_falls_past_the_last_bin) {
  auto host = numbers<float>(600);
  host[17] = 90;
  Buffer<float> in(host);
  Buffer<int> bins(21);
  range_histogram<<<1, 128>>>(in, bins, 10, 90, 600);
  return finish();
}

__global__ void histogram_per_image(const int* in, int* bins, int images) {
  __shared__ int mine[64];
  int t = threadIdx.x;
  if (t < 64) mine[t] = 0;
  __syncthreads();
  for (int image = 0; image < images; ++image) {
    atomicAdd(&mine[in[image * 128 + t]], 1);  // BUG reset_meets_the_next_image
    __syncthreads();
    if (t < 64) {
      bins[image * 64 + t] = mine[t];  // BUG reset_meets_the_next_image
      mine[t] = 0;  // BUG reset_meets_the_next_image
    }
  }
}
CASE(reset_meets_the_next_image) {
  Buffer<int> in(numbers(3 * 128, 64)), bins(3 * 64);
  histogram_per_image<<<1, 128>>>(in, bins, 3);
  return finish();
}

__global__ void counting_sort(const int* in, int* out, int n) {
  __shared__ int cursor[50];
  int t = threadIdx.x;
  if (t < 50) cursor[t] = 0;
  __syncthreads();
  for (int i = t; i < n; i += blockDim.x) atomicAdd(&cursor[in[i]], 1);
  __syncthreads();
  if (t == blockDim.x - 1)
    for (int b = 1; b < 50; ++b) cursor[b] += cursor[b - 1];
  __syncthreads();
  for (int i = t; i < n; i += blockDim.x) out[atomicSub(&cursor[in[i]], 1) - 1] = in[i];
}
CASE(counting_sort_in_one_kernel) {
  auto host = numbers(999, 50);
  Buffer<int> in(host), out(999);
  counting_sort<<<1, 100>>>(in, out, 999);
  return out.all() == sorted(host);
}
