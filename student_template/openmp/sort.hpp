#pragma once

#include <stddef.h>

struct Record {
  int key;
  int payload;
};

/// Sorts the `n` records of `data` by rising key. Records with equal keys keep their order.
/// `scratch` has room for `n` records, and may hold anything before and after.
/// It is called outside any parallel region.
void merge_sort(Record* data, Record* scratch, size_t n);
