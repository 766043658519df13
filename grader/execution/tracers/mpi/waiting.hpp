#pragma once

#include "operations.hpp"

namespace tracer {

inline long most_polls = 0;

enum class Need { All, Any };

template <class Selects>
void write_ids(const char* words, Selects selects) {
  write_text("%s", words);
  for (const Operation* each = newest_operation; each; each = each->older) {
    if (selects(*each)) write_text(" %d", each->id);
  }
  write_text("\n");
}

inline bool is_in_spin(const Operation& operation) {
  return operation.is_active && operation.polled_in_spin == spin.number;
}

/// An entry of `operations` is null where the request is null or inactive.
struct Awaited {
  Operation* const* operations;
  int count;
  Need need;

  void add_to_spin() const {
    for (int i = 0; i < count; ++i) {
      if (operations[i]) operations[i]->polled_in_spin = spin.number;
    }
  }

  int active() const {
    int found = 0;
    for (int i = 0; i < count; ++i) found += operations[i] != nullptr;
    return found;
  }

  bool is_ready() const {
    int ready = 0;
    for (int i = 0; i < count; ++i) ready += operations[i] && may_return(*operations[i]);
    return need == Need::All ? ready == active() : ready > 0;
  }
};

inline void pass_turn_or_leave() {
  if (pass_turn()) return;
  write_call();
  write_ids("stuck", [](const Operation& each) { return is_in_spin(each) && !each.is_complete; });
  leave_deadlock();
}

inline void write_wait(Need need) {
  write_call();
  write_ids(need == Need::All ? "all" : "any", is_in_spin);
}

inline bool block(const Awaited& awaited) {
  if (awaited.active() == 0) return true;
  begin_event();
  awaited.add_to_spin();
  write_wait(awaited.need);
  while (!awaited.is_ready()) pass_turn_or_leave();
  collect_orphans();
  return true;
}

/// If its first poll succeeds, a loop that waits cannot be told from a single test. So polls are
/// refused, as MPI allows, until the loop has shown that it does not give up.
inline bool poll(const Awaited& awaited) {
  constexpr int kFew = 16;
  if (awaited.active() == 0) return true;
  awaited.add_to_spin();
  ++spin.polls;
  ++spin.refusals;
  const bool waits = most_polls > 0 && spin.polls >= (current_site().spins ? kFew : most_polls);
  if (!waits && spin.refusals < 2 * most_polls && spin.interruptions < kFew) return false;
  if (!awaited.is_ready()) {
    if (!waits) note_progress();
    if (waits || spin.polls < kFew || spin.polls % kFew == 0) pass_turn_or_leave();
    return false;
  }
  int polled = 0;
  for (const Operation* each = newest_operation; each; each = each->older)
    polled += is_in_spin(*each);
  if (waits) {
    current_site().spins = true;
    write_wait(polled == awaited.active() ? awaited.need : Need::Any);
  }
  spin = {spin.number + 1};
  collect_orphans();
  return true;
}

using Manner = bool (*)(const Awaited&);

inline void write_empty_status(MPI_Status* status) {
  MPI_Request none = MPI_REQUEST_NULL;
  PMPI_Wait(&none, status);
}

class Requests {
 public:
  Requests(int count, MPI_Request* handles)
      : count_(count), handles_(handles), operations_(new Operation*[count > 0 ? count : 1]) {
    for (int i = 0; i < count; ++i) {
      Operation* found = operation_of(handles[i]);
      if (!found && handles[i] != MPI_REQUEST_NULL) error_ = MPI_ERR_REQUEST;
      operations_[i] = found && found->is_active ? found : nullptr;
      for (int earlier = 0; operations_[i] && earlier < i; ++earlier) {
        if (operations_[earlier] == found) error_ = MPI_ERR_REQUEST;
      }
    }
    if (error_ != MPI_SUCCESS) PMPI_Comm_call_errhandler(MPI_COMM_WORLD, error_);
  }
  Requests(const Requests&) = delete;
  ~Requests() { delete[] operations_; }

  int finish_all(Manner manner, int* flag, MPI_Status* statuses) {
    *flag = error_ == MPI_SUCCESS && manner({operations_, count_, Need::All});
    for (int i = 0; *flag && i < count_; ++i) {
      MPI_Status* status = statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : statuses + i;
      if (!operations_[i]) {
        write_empty_status(status);
      } else if (const int error = finish(operations_[i], handles_ + i, status)) {
        error_ = count_ == 1 ? error : MPI_ERR_IN_STATUS;
      }
    }
    return error_;
  }

  int finish_any(Manner manner, int* index, int* flag, MPI_Status* status) {
    *index = MPI_UNDEFINED;
    *flag = error_ == MPI_SUCCESS && manner({operations_, count_, Need::Any});
    if (!*flag) return error_;
    for (int i = 0; i < count_; ++i) {
      if (operations_[i] && may_return(*operations_[i]))
        return finish(operations_[i], handles_ + (*index = i), status);
    }
    write_empty_status(status);
    return MPI_SUCCESS;
  }

  /// Finishes one request at most, as MPI does when messages arrive one by one.
  int finish_some(Manner manner, int* finished, int* indices, MPI_Status* statuses) {
    int index = 0;
    int flag = 0;
    const int error = finish_any(manner, &index, &flag,
                                 statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : statuses);
    *finished = !flag ? 0 : index == MPI_UNDEFINED ? MPI_UNDEFINED : 1;
    if (*finished == 1) *indices = index;
    return error;
  }

 private:
  int count_;
  MPI_Request* handles_;
  Operation** operations_;
  int error_ = MPI_SUCCESS;
};

inline int complete(Operation* operation, MPI_Status* status) {
  block({&operation, 1, Need::All});
  return finish(operation, nullptr, status);
}

}  // namespace tracer
