// Graphs, hash tables, queues and locks.
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/semaphore>
#include <set>

#include "cases.cuh"

constexpr int kNodes = 300, kDegree = 3;
static std::vector<int> graph() { return numbers(kNodes * kDegree, kNodes, 5); }
static std::vector<int> unvisited(int value) {
  std::vector<int> levels(kNodes, value);
  levels[0] = 0;
  return levels;
}
static std::vector<int> distances(int unreached) {
  auto edges = graph(), levels = unvisited(unreached);
  std::vector<int> queue{0};
  for (size_t k = 0; k < queue.size(); ++k)
    for (int e = 0; e < kDegree; ++e) {
      int to = edges[queue[k] * kDegree + e];
      if (levels[to] == unreached) levels[to] = levels[queue[k]] + 1, queue.push_back(to);
    }
  return levels;
}

__global__ void expand(const int* edges, int* levels, const int* frontier, int size, int* next, int* next_size, int level) {
  __shared__ int local[16], count, base;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int e = 0; i < size && e < kDegree; ++e) {
    int to = edges[frontier[i] * kDegree + e];
    if (atomicCAS(&levels[to], -1, level) != -1) continue;
    int slot = atomicAdd(&count, 1);
    if (slot < 16) local[slot] = to; else next[atomicAdd(next_size, 1)] = to;
  }
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(next_size, min(count, 16));
  __syncthreads();
  if (threadIdx.x < min(count, 16)) next[base + threadIdx.x] = local[threadIdx.x];
}
CASE(bfs_with_block_queues) {
  Buffer<int> edges(graph()), levels(unvisited(-1)), a(kNodes), b(kNodes), count(1);
  cudaMemset(a, 0, sizeof(int));
  int *frontier = a, *next = b;
  for (int size = 1, level = 1; size > 0 && level < kNodes; ++level, std::swap(frontier, next)) {
    cudaMemset(count, 0, sizeof(int));
    expand<<<(size + 31) / 32, 32>>>(edges, levels, frontier, size, next, count, level);
    size = count.front();
  }
  return levels.all() == distances(-1);
}

__global__ void mark_next(const int* edges, const char* frontier, const char* seen, char* next, int* levels, int level) {
  int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= kNodes || !frontier[v]) return;
  for (int e = 0; e < kDegree; ++e) {
    int to = edges[v * kDegree + e];
    if (!seen[to]) levels[to] = level, next[to] = 1;
  }
}
__global__ void advance(char* frontier, char* seen, char* next, int* more) {
  int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= kNodes) return;
  frontier[v] = next[v];
  if (next[v]) seen[v] = 1, next[v] = 0, *more = 1;
}
CASE(bfs_with_masks) {
  std::vector<char> source(kNodes);
  source[0] = 1;
  Buffer<int> edges(graph()), levels(unvisited(-1)), more(1, 1);
  Buffer<char> frontier(source), seen(source), next(kNodes, 0);
  for (int level = 1; level < kNodes && more.front(); ++level) {
    cudaMemset(more, 0, sizeof(int));
    mark_next<<<5, 64>>>(edges, frontier, seen, next, levels, level);
    advance<<<5, 64>>>(frontier, seen, next, more);
  }
  return levels.all() == distances(-1);
}

__global__ void expand_with_parents(const int* edges, const int* levels, int* parents, int level) {
  int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= kNodes || levels[v] != level) return;
  for (int e = 0; e < kDegree; ++e) {
    int to = edges[v * kDegree + e];
    if (levels[to] == level + 1 && (parents[to] < 0 || v < parents[to]))  // BUG smallest_parent_check_then_set
      parents[to] = v;  // BUG smallest_parent_check_then_set
  }
}
CASE(smallest_parent_check_then_set) {
  Buffer<int> edges(graph()), levels(distances(-1)), parents(kNodes, -1);
  for (int level = 0; level < 10; ++level) expand_with_parents<<<5, 64>>>(edges, levels, parents, level);
  return finish();
}

__global__ void relax_in_block(const int* edges, int* out) {
  __shared__ int distance[kNodes];
  for (int v = threadIdx.x; v < kNodes; v += blockDim.x) distance[v] = v ? 9999 : 0;
  __syncthreads();
  bool changed;
  do {
    changed = false;
    for (int v = threadIdx.x; v < kNodes; v += blockDim.x) {
      int through = atomicAdd(&distance[v], 0) + 1;
      for (int e = 0; e < kDegree; ++e) changed |= atomicMin(&distance[edges[v * kDegree + e]], through) > through;
    }
  } while (__syncthreads_or(changed));
  for (int v = threadIdx.x; v < kNodes; v += blockDim.x) out[v] = distance[v];
}
CASE(bellman_ford_in_one_block) {
  Buffer<int> edges(graph()), out(kNodes);
  relax_in_block<<<1, 96>>>(edges, out);
  return out.all() == distances(9999);
}

__global__ void relax_until_mine_is_calm(const int* edges, int* distance, int* rounds) {
  int v = threadIdx.x, round = 0;
  bool changed;
  do {
    changed = false;
    int through = atomicAdd(&distance[v], 0) + 1;
    for (int e = 0; e < kDegree; ++e) changed |= atomicMin(&distance[edges[v * kDegree + e]], through) > through;
    ++round;
    __syncthreads();  // BUG convergence_test_is_private
  } while (changed);
  rounds[v] = round;
}
CASE(convergence_test_is_private) {
  Buffer<int> edges(graph()), distance(unvisited(9999)), rounds(kNodes);
  relax_until_mine_is_calm<<<1, kNodes>>>(edges, distance, rounds);
  return finish();
}

__device__ int root_of(int* parents, int v) {
  for (;;) {
    int up = cuda::atomic_ref<int, cuda::thread_scope_device>(parents[v]).load(cuda::memory_order_relaxed);
    if (up == v) return v;
    v = up;
  }
}
__global__ void unite(int* parents, int n) {
  int a = blockIdx.x * blockDim.x + threadIdx.x, b = a + 7;
  if (b >= n) return;
  do {
    a = root_of(parents, a);
    b = root_of(parents, b);
  } while (a != b && atomicCAS(&parents[max(a, b)], max(a, b), min(a, b)) != max(a, b));
}
__global__ void label(int* parents, int* labels) { labels[threadIdx.x] = root_of(parents, threadIdx.x); }
CASE(union_find) {
  std::vector<int> host(250);
  std::iota(host.begin(), host.end(), 0);
  Buffer<int> parents(host), labels(250);
  unite<<<4, 64>>>(parents, 250);
  label<<<1, 250>>>(parents, labels);
  return matches(labels.all(), [](int v) { return v % 7; });
}

__global__ void sparse_rows(const int* starts, const float* values, float* out, int rows) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  int end = starts[row + 1];  // BUG last_row_offset_not_copied
  for (int k = starts[row] + lane; k < min(end, rows * 5); k += 32) sum += values[k];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (lane == 0) out[row] = sum;
}
CASE(last_row_offset_not_copied) {
  std::vector<int> host(31);
  for (int r = 0; r <= 30; ++r) host[r] = 5 * r;
  Buffer<int> starts(31);
  Buffer<float> values(numbers<float>(150)), out(30);
  cudaMemcpy(starts, host.data(), 30 * sizeof(int), cudaMemcpyHostToDevice);
  sparse_rows<<<8, 128>>>(starts, values, out, 30);
  return finish();
}

__global__ void insert(const int* keys, int* slots, int* values) {
  int key = keys[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned at = key * 2654435761u >> 23;; at = (at + 1) % 512) {
    int old = atomicCAS(&slots[at], -1, key);
    if (old == -1 || old == key) {
      values[at] = 3 * key;
      return;
    }
  }
}
__global__ void look_up(const int* slots, const int* values, int* out) {
  int key = threadIdx.x;
  unsigned at = key * 2654435761u >> 23;
  while (slots[at] != key && slots[at] != -1) at = (at + 1) % 512;
  out[key] = slots[at] == key ? values[at] : -1;
}
CASE(hash_table_with_duplicate_keys) {
  auto host = numbers(384, 400);
  Buffer<int> keys(host), slots(512), values(512), out(400);
  cudaMemset(slots, 0xff, 512 * sizeof(int));
  insert<<<3, 128>>>(keys, slots, values);
  look_up<<<1, 400>>>(slots, values, out);
  std::set<int> present(host.begin(), host.end());
  return matches(out.all(), [&](int key) { return present.count(key) ? 3 * key : -1; });
}

__global__ void count_words(const int* keys, int* slots, int* counts) {
  int key = keys[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned at = key * 7 % 256;; at = (at + 1) % 256) {
    int old = atomicCAS(&slots[at], -1, key);
    if (old == -1) {
      counts[at] = 1;  // BUG first_count_is_a_plain_store
      return;
    }
    if (old == key) {
      atomicAdd(&counts[at], 1);  // BUG first_count_is_a_plain_store
      return;
    }
  }
}
CASE(first_count_is_a_plain_store) {
  Buffer<int> keys(numbers(256)), slots(256, -1), counts(256, 0);
  count_words<<<4, 64>>>(keys, slots, counts);
  return finish();
}

struct Node {
  int key;
  Node* next;
};
__global__ void push(const int* keys, Node* pool, Node** heads) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  pool[i].key = keys[i];
  auto* head = reinterpret_cast<unsigned long long*>(&heads[keys[i] % 16]);
  pool[i].next = reinterpret_cast<Node*>(atomicExch(head, reinterpret_cast<unsigned long long>(pool + i)));
}
__global__ void walk(Node* const* heads, int* sums) {
  int sum = 0;
  for (const Node* at = heads[threadIdx.x]; at;) {
    Node node = *at;  // BUG pool_freed_before_the_walk
    sum += node.key;
    at = node.next;
    if (sum > 1000000) break;
  }
  sums[threadIdx.x] = sum;
}
CASE(chained_buckets) {
  auto host = numbers(256);
  Buffer<int> keys(host), sums(16);
  Buffer<Node> pool(256);
  Buffer<Node*> heads(16, nullptr);
  push<<<4, 64>>>(keys, pool, heads);
  walk<<<1, 16>>>(heads, sums);
  return total(sums.all()) == total(host);
}
CASE(pool_freed_before_the_walk) {
  Buffer<int> keys(numbers(256)), sums(16);
  Buffer<Node*> heads(16, nullptr);
  {
    Buffer<Node> pool(256);
    push<<<4, 64>>>(keys, pool, heads);
  }
  walk<<<1, 16>>>(heads, sums);
  return finish();
}

struct Table {
  int* keys;
  int* values;
};
__global__ void clear_table(Table table) { table.keys[threadIdx.x] = table.values[threadIdx.x] = -1; }
CASE(frees_both_halves_of_one_block) {
  Table table;
  cudaMalloc(&table.keys, 2 * 128 * sizeof(int));
  table.values = table.keys + 128;
  clear_table<<<1, 128>>>(table);
  cudaFree(table.values);  // BUG frees_both_halves_of_one_block
  cudaFree(table.keys);
  return finish();
}

__global__ void ring(int* out, int n) {
  __shared__ int slots[4], head, tail;
  cuda::atomic_ref<int, cuda::thread_scope_block> written(head), taken(tail);
  if (threadIdx.x == 0) head = tail = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int k = 0; k < n; ++k) {
      while (k - taken.load(cuda::memory_order_acquire) == 4) {
      }
      slots[k % 4] = k * k;
      written.store(k + 1, cuda::memory_order_release);
    }
  } else if (threadIdx.x == 32) {
    for (int k = 0; k < n; ++k) {
      while (written.load(cuda::memory_order_acquire) == k) {
      }
      out[k] = slots[k % 4];
      taken.store(k + 1, cuda::memory_order_release);
    }
  }
}
CASE(ring_buffer) {
  Buffer<int> out(40);
  ring<<<1, 64>>>(out, 40);
  return matches(out.all(), [](int k) { return k * k; });
}

__global__ void work_queue(const int* in, int* out, int* next, int tasks) {
  __shared__ int task;
  for (;;) {
    if (threadIdx.x == 0) task = atomicAdd(next, 1);
    __syncthreads();
    int mine = task;
    if (mine >= tasks) break;
    int large = __syncthreads_count(in[mine * 64 + threadIdx.x] >= 50);
    if (threadIdx.x == mine % 64) out[mine] = large;
  }
}
CASE(persistent_blocks) {
  auto host = numbers(25 * 64);
  Buffer<int> in(host), out(25), next(1, 0);
  work_queue<<<4, 64>>>(in, out, next, 25);
  return matches(out.all(), [&](int k) {
    return std::count_if(host.begin() + k * 64, host.begin() + k * 64 + 64, [](int v) { return v >= 50; });
  });
}

__device__ void acquire(int* lock) {
  while (atomicExch(lock, 1) == 1) {
  }
  __threadfence();
}
__device__ void release(int* lock) {
  __threadfence();
  atomicExch(lock, 0);
}
__global__ void transfer(int* accounts, int* locks) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, from = i % 8, to = (i + 3) % 8;
  acquire(&locks[min(from, to)]);
  acquire(&locks[max(from, to)]);
  accounts[from] -= from;
  accounts[to] += from;
  release(&locks[max(from, to)]);
  release(&locks[min(from, to)]);
}
CASE(two_locks_in_order) {
  Buffer<int> accounts(8, 1000), locks(8, 0);
  transfer<<<3, 16>>>(accounts, locks);
  return matches(accounts.all(), [](int a) { return 1000 - 6 * a + 6 * ((a + 5) % 8); });
}

__global__ void merge_under_lock(const int* in, int* sums, int* lock) {
  if (threadIdx.x == 0) acquire(lock);
  __syncthreads();
  sums[threadIdx.x] += in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) release(lock);
}
CASE(one_thread_locks_for_its_block) {
  auto host = numbers(6 * 96);
  Buffer<int> in(host), sums(96, 0), lock(1, 0);
  merge_under_lock<<<6, 96>>>(in, sums, lock);
  return total(sums.all()) == total(host);
}

__global__ void release_early(const int* in, int* sums, int* lock) {
  if (threadIdx.x == 0) acquire(lock);
  __syncthreads();
  sums[threadIdx.x] += in[blockIdx.x * blockDim.x + threadIdx.x];  // BUG unlocks_before_the_block_is_done
  if (threadIdx.x == 0) release(lock);
}
CASE(unlocks_before_the_block_is_done) {
  Buffer<int> in(numbers(6 * 96)), sums(96, 0), lock(1, 0);
  release_early<<<6, 96>>>(in, sums, lock);
  return finish();
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> guard{1};
__global__ void append_guarded(int* list, int* size) {
  if (threadIdx.x % 32 != 5) return;
  guard.acquire();
  list[(*size)++] = blockIdx.x;
  guard.release();
}
CASE(semaphore_guards_a_list) {
  Buffer<int> list(10), size(1, 0);
  append_guarded<<<5, 64>>>(list, size);
  return size.front() == 10 && total(list.all()) == 20;
}

#pragma nv_diag_suppress static_var_with_dynamic_init
__global__ void split_barrier(int* data) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int s[2][64];
  int t = threadIdx.x, v = data[t];
  if (t == 0) init(&barrier, 64);
  __syncthreads();
  for (int round = 0; round < 4; ++round) {
    s[round % 2][t] = v;
    auto token = barrier.arrive();
    barrier.wait(std::move(token));
    v = s[round % 2][(t + 9) % 64];
  }
  data[t] = v;
}
CASE(arrive_and_wait_barrier) {
  auto host = numbers(64);
  Buffer<int> data(host);
  split_barrier<<<1, 64>>>(data);
  return matches(data.all(), [&](int i) { return host[(i + 36) % 64]; });
}
