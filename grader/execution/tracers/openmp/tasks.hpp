#pragma once

// The runtime waits for tasks without yielding, so the threads that run them would get no turn.
// Open tasks are therefore counted here, and the runtime waits only once none is left.
namespace warpmark::tasks {

struct Group {
  int open = 0;
  Group* outer = nullptr;
};

/// A record is reused when the runtime reuses its task's address, after the children are done.
struct Task {
  ompt_data_t* address = nullptr;
  Task* next = nullptr;
  /// The parent is null unless the task is open.
  Task* parent = nullptr;
  int open_children = 0;
  Group* member_of = nullptr;
  /// The task's new children join this group.
  Group* group = nullptr;
  /// A loose descendant is covered by neither a taskwait nor a taskgroup of this task.
  bool has_loose_children = false;
  bool has_loose_grandchildren = false;

  bool is_in_parents_group() const { return member_of != parent->member_of; }
};

constexpr size_t kBuckets = 4093;
static Task* table[kBuckets];
static bool were_used = false;
static ompt_get_task_info_t get_task_info = nullptr;

static Task& task_at(ompt_data_t* address) {
  Task*& first = table[reinterpret_cast<uintptr_t>(address) % kBuckets];
  for (Task* task = first; task; task = task->next) {
    if (task->address == address) return *task;
  }
  first = new Task{address, first};
  return *first;
}

static Task& current() {
  ompt_data_t* address = nullptr;
  get_task_info(0, nullptr, &address, nullptr, nullptr, nullptr);
  return task_at(address);
}

static void open(ompt_data_t* parent, ompt_data_t* address) {
  Task& task = task_at(address);
  were_used = true;
  task.parent = &task_at(parent);
  task.group = task.member_of = task.parent->group;
  task.has_loose_children = task.has_loose_grandchildren = false;
  task.parent->has_loose_children |= !task.is_in_parents_group();
  ++task.parent->open_children;
  if (task.member_of) ++task.member_of->open;
}

static void close(ompt_data_t* address) {
  Task& task = task_at(address);
  if (!task.parent) return;
  if (!task.is_in_parents_group() && (task.has_loose_children || task.has_loose_grandchildren))
    task.parent->has_loose_grandchildren = true;
  --task.parent->open_children;
  if (task.member_of) --task.member_of->open;
  task.parent = nullptr;
  task.group = task.member_of = nullptr;
}

/// The report `addresses-shallow-wait` gets the first taskwait that leaves grandchildren out.
static void note_wait(uintptr_t place) {
  static bool was_noted = false;
  Task& task = current();
  task.has_loose_children = false;
  if (!task.has_loose_grandchildren || was_noted) return;
  was_noted = true;
  report("addresses-shallow-wait", "%lx\n", place);
}

}  // namespace warpmark::tasks
