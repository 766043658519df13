#pragma once

// These wrappers make the C library's threads and mutexes take turns.
namespace warpmark {

static void* run_seated(void* reserved) {
  auto* seat = static_cast<scheduler::Seat*>(reserved);
  scheduler::sit_down(seat);
  scheduler::await_turn();
  start_turn();
  void* result = seat->start(seat->argument);
  if (!scheduler::is_seated()) return result;
  tally_turn(0);
  if (scheduler::ends_round()) tally::end_round();
  scheduler::leave();
  return result;
}

extern "C" {

// The __interceptor functions are ThreadSanitizer's, and are null unless it is linked in.
using Create = int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
using Join = int(pthread_t, void**);
using Lock = int(pthread_mutex_t*);
[[gnu::weak]] Create __interceptor_pthread_create;
[[gnu::weak]] Join __interceptor_pthread_join;
[[gnu::weak]] Lock __interceptor_pthread_mutex_lock;

int sched_yield() noexcept {
  yield();
  return 0;
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                   void* argument) noexcept {
  static Create* create = __interceptor_pthread_create;
  original(create, "pthread_create");
  if (!scheduler::is_seated()) return create(thread, attributes, start, argument);
  scheduler::Seat* seat = scheduler::reserve_seat();
  if (!seat) return EAGAIN;
  seat->start = start;
  seat->argument = argument;
  // The sanitizer sleeps until the new thread has started, which must not count as a hang.
  scheduler::set_holder(0);
  const int error = create(thread, attributes, run_seated, seat);
  scheduler::set_holder(scheduler::own_seat->thread_id);
  seat->is_taken = error == 0;
  seat->thread = *thread;
  return error;
}

int pthread_join(pthread_t thread, void** result) {
  static Join* join = __interceptor_pthread_join;
  original(join, "pthread_join");
  while (scheduler::is_seated() && scheduler::is_running(thread)) end_turn();
  if (!scheduler::is_seated()) return join(thread, result);
  scheduler::set_holder(0);
  const int error = join(thread, result);
  scheduler::set_holder(scheduler::own_seat->thread_id);
  return error;
}

// The wrapper has another C++ name, since a noexcept function cannot end in a tail call.
int lock_in_turn(pthread_mutex_t* mutex) __asm__("pthread_mutex_lock");
int lock_in_turn(pthread_mutex_t* mutex) {
  static Lock *lock = __interceptor_pthread_mutex_lock, *try_lock, *unlock;
  while (scheduler::is_seated()) {
    if (original(try_lock, "pthread_mutex_trylock")(mutex) != EBUSY) {
      original(unlock, "pthread_mutex_unlock")(mutex);
      break;
    }
    end_turn();
  }
  note_lock(reinterpret_cast<uintptr_t>(mutex));
  // The sanitizer ignores the runtime's own locks, and knows them by the caller's address.
  [[clang::musttail]] return original(lock, "pthread_mutex_lock")(mutex);
}

[[gnu::weak]] Lock __interceptor_pthread_mutex_unlock;
int unlock_in_turn(pthread_mutex_t* mutex) __asm__("pthread_mutex_unlock");
int unlock_in_turn(pthread_mutex_t* mutex) {
  static Lock* unlock = __interceptor_pthread_mutex_unlock;
  note_unlock();
  [[clang::musttail]] return original(unlock, "pthread_mutex_unlock")(mutex);
}
}

}  // namespace warpmark
