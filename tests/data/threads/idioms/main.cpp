// Right ways to share data, none of which may be taken for a race.
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <parallel/algorithm>
#include <string>
#include <vector>

constexpr int kCount = 3000;
int cells[kCount];

void expect(bool holds) {
  if (!holds) abort();
}

void counters() {
  int plain = 0, locked = 0, posix = 0, reduced = 0, synced = 0, built_in = 0, in_order = 0;
  double atomic = 0;
  std::atomic<int> standard = 0;
  omp_lock_t lock;
  omp_init_lock(&lock);
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
#pragma omp parallel for schedule(dynamic, 3) reduction(+ : reduced) ordered
  for (int i = 0; i < 200; ++i) {
#pragma omp atomic
    atomic += 1;
#pragma omp critical
    ++plain;
    omp_set_lock(&lock);
    ++locked;
    omp_unset_lock(&lock);
    pthread_mutex_lock(&mutex);
    ++posix;
    pthread_mutex_unlock(&mutex);
    ++reduced;
    ++standard;
    __sync_fetch_and_add(&synced, 1);
    __atomic_fetch_add(&built_in, 1, __ATOMIC_RELAXED);
#pragma omp ordered
    expect(in_order++ == i);
  }
  expect(atomic + plain + locked + posix + reduced + standard + synced + built_in == 8 * 200);
}

void message_behind_a_flag() {
  int message = 0;
  std::atomic<bool> is_sent = false;
#pragma omp parallel
  if (omp_get_thread_num() == omp_get_num_threads() - 1) {
    message = 7;
    is_sent.store(true, std::memory_order_release);
  } else {
    while (!is_sent.load(std::memory_order_acquire)) continue;
    expect(message == 7);
  }
}

int sum_of(int from, int to) {
  if (to - from == 1) return cells[from];
  int left = 0;
#pragma omp task shared(left)
  left = sum_of(from, (from + to) / 2);
  const int right = sum_of((from + to) / 2, to);
#pragma omp taskwait
  return left + right;
}

void tasks() {
#pragma omp parallel
#pragma omp single nowait
  {
    // So many that the runtime reuses their memory.
#pragma omp taskgroup
    for (int i = 0; i < kCount; ++i) {
#pragma omp task
      for (volatile int wait = 0; wait < 300; wait = wait + 1) cells[i] = 1;
    }
    expect(sum_of(0, kCount) == kCount);
    int total = 0;
#pragma omp taskloop reduction(+ : total) grainsize(10)
    for (int i = 0; i < kCount; ++i) total += cells[i];
    expect(total == kCount);
#pragma omp task depend(out : cells[0])
    cells[0] = 2;
#pragma omp task depend(inout : cells[0])
    cells[0] *= 3;
#pragma omp task depend(in : cells[0]) if (false)
    expect(cells[0] == 6);
  }
}

struct Piece {
  int values[40];
};

void copies() {
  std::vector<int> from(kCount, 1), to(kCount);
  const auto shared = std::make_shared<std::string>(100, 'x');
#pragma omp parallel
#pragma omp single
  {
    for (int at = 0; at < kCount; at += 10) {
      Piece piece;
      std::fill_n(piece.values, 40, 0);
#pragma omp task firstprivate(piece, shared)
      {
        static const std::vector<int> kOnes(10, 1);
        std::vector<int> own = kOnes;
        own.push_back(piece.values[at % 40] + std::string(*shared).empty());
        std::copy_n(own.data(), 10, &to[at]);
      }
    }
#pragma omp taskwait
    expect(from == to);
    Piece piece{};
#pragma omp taskloop nogroup grainsize(1) firstprivate(piece)
    for (int at = 0; at < kCount; at += 5) std::copy_n(piece.values, 5, &to[at]);
#pragma omp taskwait
    from = to;
  }
  // The library's own threads race.
  __gnu_parallel::stable_sort(to.begin(), to.end());
}

int main() {
  copies();
  counters();
  message_behind_a_flag();
  tasks();
  omp_set_max_active_levels(2);
  int sums[2];
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 2; ++i) {
#pragma omp parallel num_threads(2)
#pragma omp single
    sums[i] = sum_of(1, 65);
  }
  expect(sums[0] + sums[1] == 128);
}
