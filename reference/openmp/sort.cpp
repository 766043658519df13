#include "sort.hpp"

#include <string.h>

namespace {

// Below these sizes a task costs more than it gains, and recursion more than insertion.
constexpr size_t kLeastTask = 4096;
constexpr size_t kLeastRecursion = 16;

struct Run {
  const Record* records;
  size_t size;

  Run before(size_t index) const { return {records, index}; }
  Run from(size_t index) const { return {records + index, size - index}; }
};

/// The number of records with a key below `key`, or with `or_equal` not above it.
size_t count_below(Run run, int key, bool or_equal) {
  size_t low = 0;
  for (size_t high = run.size; low < high;) {
    const size_t middle = low + (high - low) / 2;
    const int found = run.records[middle].key;
    if (found < key || (or_equal && found == key)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void merge_serially(Run left, Run right, Record* out) {
  size_t i = 0;
  size_t j = 0;
  while (i < left.size && j < right.size)
    *out++ = right.records[j].key < left.records[i].key ? right.records[j++] : left.records[i++];
  memcpy(out, left.records + i, (left.size - i) * sizeof(Record));
  memcpy(out + (left.size - i), right.records + j, (right.size - j) * sizeof(Record));
}

void merge(Run left, Run right, Record* out) {
  if (left.size + right.size <= kLeastTask) return merge_serially(left, right, out);
  // The longer run is halved. Equal keys of the left run go before those of the right.
  size_t i = left.size / 2;
  size_t j = right.size / 2;
  if (left.size >= right.size) {
    j = count_below(right, left.records[i].key, false);
  } else {
    i = count_below(left, right.records[j].key, true);
  }
#pragma omp task
  merge(left.before(i), right.before(j), out);
  merge(left.from(i), right.from(j), out + i + j);
#pragma omp taskwait
}

void sort_by_insertion(const Record* in, Record* out, size_t n) {
  for (size_t i = 0; i < n; ++i) {
    const Record record = in[i];
    size_t at = i;
    for (; at > 0 && record.key < out[at - 1].key; --at) out[at] = out[at - 1];
    out[at] = record;
  }
}

/// The arrays swap roles from level to level, so that nothing is copied back.
void sort(Record* data, Record* scratch, size_t n, bool into_scratch) {
  Record* out = into_scratch ? scratch : data;
  if (n <= kLeastRecursion) return sort_by_insertion(data, out, n);
  const size_t half = n / 2;
  if (n <= kLeastTask) {
    sort(data, scratch, half, !into_scratch);
    sort(data + half, scratch + half, n - half, !into_scratch);
  } else {
#pragma omp task
    sort(data, scratch, half, !into_scratch);
#pragma omp task
    sort(data + half, scratch + half, n - half, !into_scratch);
#pragma omp taskwait  // for both halves
  }
  const Run halves{into_scratch ? data : scratch, n};
  merge(halves.before(half), halves.from(half), out);
}

}  // namespace

void merge_sort(Record* data, Record* scratch, size_t n) {
#pragma omp parallel
#pragma omp single
  sort(data, scratch, n, false);
}
