kernel void doubling(global double* a, ulong n) {
  for (ulong i = get_global_id(0); i < n; i += get_global_size(0)) a[i] *= 2;
}
