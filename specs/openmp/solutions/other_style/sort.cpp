// Bottom-up and without tasks: each thread writes its own slice of every pass's output.
#include <omp.h>

#include "sort.hpp"

// How many of the first k merged records come from a.
static size_t co_rank(size_t k, const Record* a, size_t na, const Record* b, size_t nb) {
  size_t low = k > nb ? k - nb : 0, high = k < na ? k : na;
  while (low < high) {
    size_t i = (low + high) / 2;
    if (a[i].key <= b[k - i - 1].key)
      low = i + 1;
    else
      high = i;
  }
  return low;
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

void merge_sort(Record* data, Record* scratch, size_t n) {
#pragma omp parallel
  {
    const size_t me = omp_get_thread_num(), all = omp_get_num_threads();
    const size_t from = n * me / all, to = n * (me + 1) / all;
    Record *in = data, *out = scratch;
    for (size_t width = 1; width < n; width *= 2) {
      for (size_t start = from - from % (2 * width); start < to; start += 2 * width) {
        const size_t middle = least(start + width, n), end = least(middle + width, n);
        const Record *a = in + start, *b = in + middle;
        const size_t na = middle - start, nb = end - middle;
        size_t k = from > start ? from - start : 0;
        size_t i = co_rank(k, a, na, b, nb), j = k - i;
        for (; start + k < least(to, end); ++k)
          out[start + k] = j == nb || (i < na && a[i].key <= b[j].key) ? a[i++] : b[j++];
      }
      Record* written = out;
      out = in;
      in = written;
#pragma omp barrier
    }
    if (in != data) {
#pragma omp for
      for (size_t i = 0; i < n; ++i) data[i] = in[i];
    }
  }
}
