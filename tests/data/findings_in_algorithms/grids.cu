// Stencils, matrices and dynamic programming.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

#include "cases.cuh"
namespace cg = cooperative_groups;

static bool is_product(const std::vector<float>& c, const std::vector<float>& a, const std::vector<float>& b, int n) {
  return matches(c, [&](int i) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[i / n * n + k] * b[k * n + i % n];
    return sum;
  });
}

__global__ void prefetching_product(const float* a, const float* b, float* c, int n) {
  __shared__ float ta[2][16][16], tb[2][16][17];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  auto load = [&](int tile) {
    int m = tile * 16;
    ta[tile % 2][y][x] = row < n && m + x < n ? a[row * n + m + x] : 0;
    tb[tile % 2][y][x] = m + y < n && column < n ? b[(m + y) * n + column] : 0;
  };
  float sum = 0;
  load(0);
  for (int tile = 0; tile * 16 < n; ++tile) {
    __syncthreads();
    if (tile * 16 + 16 < n) load(tile + 1);
    for (int k = 0; k < 16; ++k) sum += ta[tile % 2][y][k] * tb[tile % 2][k][x];
  }
  if (row < n && column < n) c[row * n + column] = sum;
}
CASE(product_with_one_barrier_a_tile) {
  auto ha = numbers<float>(53 * 53, 10), hb = numbers<float>(53 * 53, 10, 2);
  Buffer<float> a(ha), b(hb), c(53 * 53);
  prefetching_product<<<dim3(4, 4), dim3(16, 16)>>>(a, b, c, 53);
  return is_product(c.all(), ha, hb, 53);
}

__global__ void ragged_product(const float* a, const float* b, float* c, int n) {
  __shared__ float ta[16][16], tb[16][16];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  bool inside = row < n && column < n;
  float sum = 0;
  for (int m = 0; m < n; m += 16) {
    int depth = min(16, n - m);
    if (row < n && x < depth) ta[y][x] = a[row * n + m + x];
    if (column < n && y < depth) tb[y][x] = b[(m + y) * n + column];
    __syncthreads();
    if (inside)
      for (int k = 0; k < depth; ++k) sum += ta[y][k] * tb[k][x];
    __syncthreads();
  }
  if (inside) c[row * n + column] = sum;
}
CASE(product_without_zero_padding) {
  auto ha = numbers<float>(27 * 27, 10), hb = numbers<float>(27 * 27, 10, 2);
  Buffer<float> a(ha), b(hb), c(27 * 27);
  ragged_product<<<dim3(2, 2), dim3(16, 16)>>>(a, b, c, 27);
  return is_product(c.all(), ha, hb, 27);
}

__global__ void returning_product(const float* a, const float* b, float* c, int n) {
  __shared__ float ta[16][16], tb[16][16];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int m = 0; m < n; m += 16) {
    ta[y][x] = m + x < n ? a[row * n + m + x] : 0;
    tb[y][x] = m + y < n ? b[(m + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += ta[y][k] * tb[k][x];  // BUG returned_threads_leave_holes
    __syncthreads();
  }
  c[row * n + column] = sum;
}
CASE(returned_threads_leave_holes) {
  Buffer<float> a(numbers<float>(27 * 27)), b(numbers<float>(27 * 27)), c(27 * 27);
  returning_product<<<dim3(2, 2), dim3(16, 16)>>>(a, b, c, 27);
  return finish();
}

__global__ void split_product(const float* a, const float* b, float* c, int n) {
  int column = threadIdx.x, row = blockIdx.x, part = n / gridDim.y;
  float sum = 0;
  for (int k = blockIdx.y * part; k < (blockIdx.y + 1) * part; ++k) sum += a[row * n + k] * b[k * n + column];
  if (blockIdx.y == 0)
    c[row * n + column] = sum;  // BUG split_k_first_part_stores
  else
    atomicAdd(&c[row * n + column], sum);  // BUG split_k_first_part_stores
}
CASE(split_k_first_part_stores) {
  Buffer<float> a(numbers<float>(32 * 32)), b(numbers<float>(32 * 32)), c(32 * 32, 0);
  split_product<<<dim3(32, 4), 32>>>(a, b, c, 32);
  return finish();
}

__global__ void transpose_in_place(int* m, int n) {
  __shared__ int upper[16][17], lower[16][17];
  if (blockIdx.x < blockIdx.y) return;
  int x = threadIdx.x, y = threadIdx.y;
  int here = (blockIdx.y * 16 + y) * n + blockIdx.x * 16 + x, there = (blockIdx.x * 16 + y) * n + blockIdx.y * 16 + x;
  upper[y][x] = m[here];
  lower[y][x] = m[there];
  __syncthreads();
  m[here] = lower[x][y];
  m[there] = upper[x][y];
}
CASE(transpose_by_tile_pairs) {
  auto host = numbers(48 * 48);
  Buffer<int> m(host);
  transpose_in_place<<<dim3(3, 3), dim3(16, 16)>>>(m, 48);
  return matches(m.all(), [&](int i) { return host[i % 48 * 48 + i / 48]; });
}

__global__ void row_norms(const float* m, float* out, int width) {
  const float* row = m + threadIdx.x * width;
  float sum = 0;
  for (int k = 0; k + 2 <= width; k += 2) {
    float2 v = *reinterpret_cast<const float2*>(row + k);  // BUG odd_width_breaks_pairs
    sum += v.x * v.x + v.y * v.y;
  }
  if (width % 2) sum += row[width - 1] * row[width - 1];
  out[threadIdx.x] = sum;
}
CASE(odd_width_breaks_pairs) {
  Buffer<float> m(numbers<float>(32 * 15)), out(32);
  row_norms<<<1, 32>>>(m, out, 15);
  return finish();
}

__global__ void red_black(int* grid, int n, int colour) {
  int x = 1 + blockIdx.x * 8 + threadIdx.x, y = 1 + blockIdx.y * 8 + threadIdx.y, i = y * n + x;
  if (x < n - 1 && y < n - 1 && (x + y) % 2 == colour) grid[i] = (grid[i - 1] + grid[i + 1] + grid[i - n] + grid[i + n]) / 4;
}
CASE(red_black_in_place) {
  auto host = numbers(23 * 23);
  Buffer<int> grid(host);
  for (int step = 0; step < 4; ++step) {
    red_black<<<dim3(3, 3), dim3(8, 8)>>>(grid, 23, step % 2);
    for (int y = 1; y < 22; ++y)
      for (int x = 1, i = y * 23 + 1; x < 22; ++x, ++i)
        if ((x + y) % 2 == step % 2) host[i] = (host[i - 1] + host[i + 1] + host[i - 23] + host[i + 23]) / 4;
  }
  return grid.all() == host;
}

__global__ void colour_by_index(float* grid, int n, int colour) {
  int x = 1 + blockIdx.x * 8 + threadIdx.x, y = 1 + blockIdx.y * 8 + threadIdx.y, i = y * n + x;
  if (x >= n - 1 || y >= n - 1 || i % 2 != colour) return;
  float around = grid[i - 1] + grid[i + 1] + grid[i - n] + grid[i + n];  // BUG stripes_instead_of_checkers
  grid[i] = 0.25f * around;  // BUG stripes_instead_of_checkers
}
CASE(stripes_instead_of_checkers) {
  Buffer<float> grid(numbers<float>(24 * 24));
  for (int colour = 0; colour < 2; ++colour) colour_by_index<<<dim3(3, 3), dim3(8, 8)>>>(grid, 24, colour);
  return finish();
}

__global__ void life(const char* in, char* out, int n) {
  __shared__ char tile[10][10];
  int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, tx = threadIdx.x + 1, ty = threadIdx.y + 1;
  auto cell = [&](int dx, int dy) { return in[(y + dy + n) % n * n + (x + dx + n) % n]; };
  tile[ty][tx] = cell(0, 0);
  if (tx == 1) tile[ty][0] = cell(-1, 0), tile[ty][9] = cell(8, 0);
  if (ty == 1) tile[0][tx] = cell(0, -1), tile[9][tx] = cell(0, 8);
  __syncthreads();
  int alive = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) alive += tile[ty + dy][tx + dx];  // BUG halo_corners_missing
  out[y * n + x] = alive == 3 || (alive == 4 && cell(0, 0));
}
CASE(halo_corners_missing) {
  Buffer<char> in(numbers<char>(256, 2)), out(256);
  life<<<dim3(2, 2), dim3(8, 8)>>>(in, out, 16);
  return finish();
}

__global__ void overlapping_loads(const int* in, int* out, int n) {
  __shared__ int tile[10][10];
  int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, tx = threadIdx.x, ty = threadIdx.y;
  for (int dy = 0; dy <= 2; dy += 2)
    for (int dx = 0; dx <= 2; dx += 2) tile[ty + dy][tx + dx] = in[(y + dy) * (n + 2) + x + dx];
  __syncthreads();
  out[y * n + x] = tile[ty][tx] + tile[ty + 1][tx + 1] + tile[ty + 2][tx + 2];
}
CASE(halo_by_four_overlapping_loads) {
  auto host = numbers(18 * 18);
  Buffer<int> in(host), out(256);
  overlapping_loads<<<dim3(2, 2), dim3(8, 8)>>>(in, out, 16);
  return matches(out.all(), [&](int i) {
    int at = i / 16 * 18 + i % 16;
    return host[at] + host[at + 19] + host[at + 38];
  });
}

__device__ void grid_barrier(unsigned* arrived, unsigned goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    while (*static_cast<volatile unsigned*>(arrived) < goal) {
    }
    __threadfence();
  }
  __syncthreads();
}
__global__ void many_steps(int* a, int* b, unsigned* arrived, int steps) {
  int n = gridDim.x * blockDim.x, i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int step = 1; step <= steps; ++step) {
    b[i] = a[(i + 1) % n] + a[(i + n - 1) % n];
    grid_barrier(arrived, step * gridDim.x);
    int* old = a;
    a = b;
    b = old;
  }
}
CASE(home_made_grid_barrier) {
  auto host = numbers(256);
  Buffer<int> a(host), b(256);
  Buffer<unsigned> arrived(1, 0);
  many_steps<<<4, 64>>>(a, b, arrived, 4);
  for (int step = 0; step < 4; ++step) {
    auto old = host;
    for (int i = 0; i < 256; ++i) host[i] = old[(i + 1) % 256] + old[(i + 255) % 256];
  }
  return a.all() == host;
}

__global__ void common_subsequence(const char* p, const char* q, int* out) {
  __shared__ short table[41][41];
  int row = threadIdx.x + 1;
  if (row <= 40) table[row][0] = table[0][row] = 0;
  if (row == 64) table[0][0] = 0;
  for (int diagonal = 2; diagonal <= 80; ++diagonal) {
    __syncthreads();
    int column = diagonal - row;
    if (row > 40 || column < 1 || column > 40) continue;
    table[row][column] = p[row - 1] == q[column - 1] ? table[row - 1][column - 1] + 1 : max(table[row - 1][column], table[row][column - 1]);
  }
  if (row == 40) *out = table[40][40];
}
CASE(wavefront_with_continue) {
  auto hp = numbers<char>(40, 4), hq = numbers<char>(40, 4, 9);
  Buffer<char> p(hp), q(hq);
  Buffer<int> out(1);
  common_subsequence<<<1, 64>>>(p, q, out);
  int table[41][41] = {};
  for (int r = 1; r <= 40; ++r)
    for (int c = 1; c <= 40; ++c)
      table[r][c] = hp[r - 1] == hq[c - 1] ? table[r - 1][c - 1] + 1 : std::max(table[r - 1][c], table[r][c - 1]);
  return out.front() == table[40][40];
}

__global__ void eliminate(float* m, int n) {
  int row = threadIdx.x;
  for (int pivot = 0; pivot < n; ++pivot) {
    if (row == pivot) continue;
    m[n * n + row] += m[row * n + pivot] / m[pivot * n + pivot];
    __syncthreads();  // BUG pivot_row_skips_the_barrier
  }
  m[n * n + n + row] = m[n * n + row];
}
CASE(pivot_row_skips_the_barrier) {
  Buffer<float> m(40 * 42, 2.0f);
  eliminate<<<1, 40>>>(m, 40);
  return finish();
}

__global__ void shortest_paths(int* d, int n, int k) {
  int i = blockIdx.x, j = threadIdx.x, through = d[i * n + k] + d[k * n + j];
  if (through < d[i * n + j]) d[i * n + j] = through;
}
CASE(floyd_warshall_in_place) {
  auto host = numbers(36 * 36);
  Buffer<int> d(host);
  for (int k = 0; k < 36; ++k) {
    shortest_paths<<<36, 36>>>(d, 36, k);
    for (int i = 0; i < 36 * 36; ++i) host[i] = std::min(host[i], host[i / 36 * 36 + k] + host[k * 36 + i % 36]);
  }
  return d.all() == host;
}

__global__ void softmax(float* data) {
  __shared__ float s[128];
  int t = threadIdx.x;
  float v = data[blockIdx.x * 128 + t];
  s[t] = v;
  __syncthreads();
  for (int d = 64; d > 0; d /= 2) {
    if (t < d) s[t] = fmaxf(s[t], s[t + d]);
    __syncthreads();
  }
  v = expf(v - s[0]);  // BUG scratch_reused_for_second_reduction
  s[t] = v;  // BUG scratch_reused_for_second_reduction
  __syncthreads();
  for (int d = 64; d > 0; d /= 2) {
    if (t < d) s[t] += s[t + d];
    __syncthreads();
  }
  data[blockIdx.x * 128 + t] = v / s[0];
}
CASE(scratch_reused_for_second_reduction) {
  Buffer<float> data(numbers<float>(256, 10));
  softmax<<<2, 128>>>(data);
  return finish();
}

__global__ void staged_copy(const int* in, int* out, int tiles) {
  __shared__ alignas(16) int tile[128];
  auto block = cg::this_thread_block();
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    cg::memcpy_async(block, tile, in + k * 128, sizeof(tile));
    cg::wait(block);
    sum += tile[127 - threadIdx.x] + tile[threadIdx.x];
    block.sync();
  }
  out[threadIdx.x] = sum;
}
CASE(asynchronous_copy_to_shared) {
  auto host = numbers(3 * 128);
  Buffer<int> in(host), out(64);
  staged_copy<<<1, 64>>>(in, out, 3);
  return total(out.all()) == total(host);
}

__global__ void one_based(const float* m, float* out, int n) {
  __shared__ float weights[32], scales[32];
  int i = threadIdx.x + 1;
  float *w = weights - 1, *s = scales - 1;
  w[i] = i;
  s[i] = 2;
  __syncthreads();
  float sum = 0;
  for (int j = 1; j <= n; ++j) sum += m[i * n + j] * w[j] * s[n + 1 - j];
  out[i] = sum;
}
CASE(indices_from_one) {
  Buffer<float> m(32 * 32, 1.0f), out(32);
  one_based<<<1, 32>>>(m - 33, out - 1, 32);
  return matches(out.all(), [](int) { return 32.0f * 33; });
}
