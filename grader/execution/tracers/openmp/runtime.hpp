#pragma once

// Follows the OpenMP runtime's tasks and locks through OMPT. The runtime takes one tool, so under
// ThreadSanitizer this one loads Archer and passes the events on.
namespace warpmark {

static ompt_function_lookup_t look_up = nullptr;
static ompt_start_tool_result_t* archer = nullptr;
static ompt_callback_t archer_callbacks[64];

template <class Callback, class... Arguments>
static void pass_on(ompt_callbacks_t event, Arguments... arguments) {
  if (archer_callbacks[event]) reinterpret_cast<Callback>(archer_callbacks[event])(arguments...);
}

static void on_task(ompt_data_t* parent, const ompt_frame_t* frame, ompt_data_t* task, int flags,
                    int has_dependences, const void* place) {
  if (scheduler::is_seated() && (flags & ompt_task_explicit)) tasks::open(parent, task);
  recycling::on_created(task);
  note_sharing(place);
  pass_on<ompt_callback_task_create_t>(ompt_callback_task_create, parent, frame, task, flags,
                                       has_dependences, place);
}

static void on_switch(ompt_data_t* task, ompt_task_status_t status, ompt_data_t* next) {
  const bool is_done = status != ompt_task_yield && status != ompt_task_switch &&
                       status != ompt_task_detach && status != ompt_task_early_fulfill;
  if (scheduler::is_seated() && is_done) tasks::close(task);
  if (is_done) recycling::on_done(task);
  pass_on<ompt_callback_task_schedule_t>(ompt_callback_task_schedule, task, status, next);
}

static void on_lock(ompt_mutex_t kind, ompt_wait_id_t lock, const void* place) {
  note_lock(lock);
  turn.steps += kStepsToLock;
  pass_on<ompt_callback_mutex_t>(ompt_callback_mutex_acquired, kind, lock, place);
}

static void on_unlock(ompt_mutex_t kind, ompt_wait_id_t lock, const void* place) {
  pass_on<ompt_callback_mutex_t>(ompt_callback_mutex_released, kind, lock, place);
  note_unlock();
}

static void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t end, ompt_data_t* region,
                    ompt_data_t* task, const void* place) {
  const bool is_barrier = kind != ompt_sync_region_taskwait && kind != ompt_sync_region_taskgroup;
  if (is_barrier && end == ompt_scope_begin && omp_get_num_threads() > 1) {
    turn.steps += kStepsOfBarrier;
    note_sharing(place);
  }
  pass_on<ompt_callback_sync_region_t>(ompt_callback_sync_region, kind, end, region, task, place);
}

static void on_fork(ompt_data_t* task, const ompt_frame_t* frame, ompt_data_t* region,
                    unsigned threads, int flags, const void* place) {
  note_sharing(place);
  pass_on<ompt_callback_parallel_begin_t>(ompt_callback_parallel_begin, task, frame, region,
                                          threads, flags, place);
}

/// The master ends its turn after a team that had tasks, because the runtime waits without yielding
/// until each thread has seen that the tasks are over.
static void on_region(ompt_scope_endpoint_t end, ompt_data_t* region, ompt_data_t* task,
                      unsigned threads, unsigned thread, int flags) {
  pass_on<ompt_callback_implicit_task_t>(ompt_callback_implicit_task, end, region, task, threads,
                                         thread, flags);
  if (thread == 0 && (flags & ompt_task_implicit))
    end == ompt_scope_begin ? teams::begin(threads) : teams::end();
  if (end == ompt_scope_end && thread == 0 && tasks::were_used) end_turn();
}

static ompt_set_result_t set_callback(ompt_callbacks_t event, ompt_callback_t callback) {
  return reinterpret_cast<ompt_set_callback_t>(look_up("ompt_set_callback"))(event, callback);
}

static ompt_set_result_t set_archer_callback(ompt_callbacks_t event, ompt_callback_t callback) {
  archer_callbacks[event] = callback;
  return set_callback(event, callback);
}

static ompt_interface_fn_t look_up_for_archer(const char* name) {
  return strcmp(name, "ompt_set_callback") == 0
             ? reinterpret_cast<ompt_interface_fn_t>(set_archer_callback)
             : look_up(name);
}

static int start_tool(ompt_function_lookup_t lookup, int device, ompt_data_t*) {
  look_up = lookup;
  tasks::get_task_info = reinterpret_cast<ompt_get_task_info_t>(look_up("ompt_get_task_info"));
  if (archer && !archer->initialize(look_up_for_archer, device, &archer->tool_data))
    archer = nullptr;
  set_callback(ompt_callback_task_create, reinterpret_cast<ompt_callback_t>(on_task));
  set_callback(ompt_callback_task_schedule, reinterpret_cast<ompt_callback_t>(on_switch));
  set_callback(ompt_callback_mutex_acquired, reinterpret_cast<ompt_callback_t>(on_lock));
  set_callback(ompt_callback_mutex_released, reinterpret_cast<ompt_callback_t>(on_unlock));
  set_callback(ompt_callback_sync_region, reinterpret_cast<ompt_callback_t>(on_wait));
  set_callback(ompt_callback_implicit_task, reinterpret_cast<ompt_callback_t>(on_region));
  set_callback(ompt_callback_parallel_begin, reinterpret_cast<ompt_callback_t>(on_fork));
  return 1;
}

static void end_tool(ompt_data_t*) {
  if (archer) archer->finalize(&archer->tool_data);
}

static void* open_archer() {
  Dl_info runtime{};
  char path[PATH_MAX + 16];
  if (!dladdr(dlsym(RTLD_NEXT, "omp_get_max_threads"), &runtime) ||
      !realpath(runtime.dli_fname, path))
    return nullptr;
  strcpy(strrchr(path, '/'), "/libarcher.so");
  return dlopen(path, RTLD_LAZY);
}

extern "C" {

using Wait = int(void* place, int thread);
using Mark = void(void* place, int thread);
int __kmpc_omp_taskyield(void* place, int thread, int is_last_part);

static void work_until_none(const int& open, void* place, int thread) {
  while (scheduler::is_seated() && open > 0) {
    __kmpc_omp_taskyield(place, thread, 0);
    if (open > 0) yield();
  }
}

int __kmpc_omp_taskwait(void* place, int thread) {
  static Wait* wait;
  if (scheduler::is_seated()) {
    work_until_none(tasks::current().open_children, place, thread);
    tasks::note_wait(reinterpret_cast<uintptr_t>(__builtin_return_address(0)) - 1 - load_bias);
  }
  return original(wait, "__kmpc_omp_taskwait")(place, thread);
}

/// Waits for all siblings instead of some, since Archer 14 crashes on a partial wait.
void __kmpc_omp_wait_deps(void* place, int thread, int count, void* list, int more, void* others) {
  static decltype(__kmpc_omp_wait_deps)* wait;
  if (scheduler::is_seated()) work_until_none(tasks::current().open_children, place, thread);
  if (!scheduler::is_seated())
    return original(wait, "__kmpc_omp_wait_deps")(place, thread, count, list, more, others);
  ompt_data_t* task = tasks::current().address;
  on_wait(ompt_sync_region_taskwait, ompt_scope_begin, nullptr, task, nullptr);
  on_wait(ompt_sync_region_taskwait, ompt_scope_end, nullptr, task, nullptr);
}

void __kmpc_taskgroup(void* place, int thread) {
  static Mark* begin;
  original(begin, "__kmpc_taskgroup")(place, thread);
  if (!scheduler::is_seated()) return;
  tasks::Task& task = tasks::current();
  task.group = new tasks::Group{0, task.group};
}

void __kmpc_end_taskgroup(void* place, int thread) {
  static Mark* end;
  if (scheduler::is_seated()) {
    tasks::Task& task = tasks::current();
    tasks::Group* group = task.group;
    work_until_none(group->open, place, thread);
    task.group = group->outer;
    delete group;
    // Archer must know that the tasks are done before their reductions are combined.
    on_wait(ompt_sync_region_taskgroup, ompt_scope_end, nullptr, task.address, nullptr);
    on_wait(ompt_sync_region_taskgroup, ompt_scope_begin, nullptr, task.address, nullptr);
  }
  original(end, "__kmpc_end_taskgroup")(place, thread);
}

ompt_start_tool_result_t* ompt_start_tool(unsigned version, const char* runtime) {
  if (void* library = __has_feature(thread_sanitizer) ? open_archer() : nullptr) {
    const auto start = reinterpret_cast<decltype(&ompt_start_tool)>(dlsym(library, __func__));
    archer = start(version, runtime);
  }
  static ompt_start_tool_result_t tool{start_tool, end_tool, {}};
  return &tool;
}
}

}  // namespace warpmark
