#pragma once

// The runtime reuses a finished task's memory for a new task, which Archer reports as a race. So
// the sanitizer is told that the old task happened before the new one.
namespace warpmark::recycling {

extern "C" [[gnu::weak]] void __tsan_acquire(void* address);
extern "C" [[gnu::weak]] void __tsan_release(void* address);

/// This is the offset from a task's OMPT address to the address that compiled code gets.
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

static void* on_allocated(void* task) {
  last_allocated = reinterpret_cast<uintptr_t>(task);
  if (__tsan_acquire && distance < last_allocated)
    __tsan_acquire(reinterpret_cast<void*>(last_allocated - distance));
  return task;
}

extern "C" void* __kmpc_omp_task_alloc(void* place, int thread, int flags, size_t size,
                                       size_t shared_size, void* entry) {
  static decltype(__kmpc_omp_task_alloc)* allocate;
  return on_allocated(
      original(allocate, "__kmpc_omp_task_alloc")(place, thread, flags, size, shared_size, entry));
}

/// The program's function of this type fills in a taskloop's tasks. KMP_TASKLOOP_MIN_TASKS ensures
/// that the thread which meets the loop creates them all.
using Duplicate = void(void* task, void* pattern, int is_last);
static thread_local Duplicate* duplicate = nullptr;

static void on_duplicated(void* task, void* pattern, int is_last) {
  duplicate(on_allocated(task), pattern, is_last);
}

extern "C" void __kmpc_taskloop(void* place, int thread, void* pattern, int defers, void* from,
                                void* to, int64_t step, int lacks_group, int schedule,
                                uint64_t grain, Duplicate* own) {
  static decltype(__kmpc_taskloop)* loop;
  Duplicate* const outer = duplicate;
  duplicate = own;
  original(loop, "__kmpc_taskloop")(place, thread, pattern, defers, from, to, step, lacks_group,
                                    schedule, grain, own ? on_duplicated : nullptr);
  duplicate = outer;
}

}  // namespace warpmark::recycling
