#include "sort.hpp"

void merge_sort(Record* data, Record* scratch, size_t n) {
  // Begin with a serial merge sort. Then sort the halves at the same time, and last split the
  // merge.
}
