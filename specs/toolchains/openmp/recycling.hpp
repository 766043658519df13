#pragma once

// The runtime gives a finished task's memory to a new task, and Archer takes the new task's
// variables for a race with the old one's. So the sanitizer is told that the one came first.
namespace warpmark::recycling {

extern "C" [[gnu::weak]] void __tsan_acquire(void* address);
extern "C" [[gnu::weak]] void __tsan_release(void* address);

/// From the address by which OMPT knows a task to the one that the compiler's code gets.
static uintptr_t distance = UINTPTR_MAX;
static thread_local uintptr_t last_allocated = 0;

static void on_created(ompt_data_t* task) {
  const auto address = reinterpret_cast<uintptr_t>(task);
  if (last_allocated > address && last_allocated - address < distance)
    distance = last_allocated - address;
  if (__tsan_acquire) __tsan_acquire(task);
}

static void on_done(ompt_data_t* task) {
  if (__tsan_release) __tsan_release(task);
}

extern "C" void* __kmpc_omp_task_alloc(void* place, int thread, int flags, size_t size,
                                       size_t shared_size, void* entry) {
  static decltype(__kmpc_omp_task_alloc)* allocate;
  void* task =
      original(allocate, "__kmpc_omp_task_alloc")(place, thread, flags, size, shared_size, entry);
  last_allocated = reinterpret_cast<uintptr_t>(task);
  if (__tsan_acquire && distance < last_allocated)
    __tsan_acquire(reinterpret_cast<void*>(last_allocated - distance));
  return task;
}

}  // namespace warpmark::recycling
