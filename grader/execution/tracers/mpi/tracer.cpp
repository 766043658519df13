// This PMPI wrapper is linked into every program of the mpi toolchain. It uses only standard MPI,
// and is one unit with few headers because it is compiled so often.
#include <sched.h>

#include <cerrno>

#include <warpmark/mpi.hpp>

#include "accesses.hpp"
#include "collectives.hpp"
#include "imports.hpp"
#include "point_to_point.hpp"

namespace tracer {
namespace {

void write_error(MPI_Comm* /*comm*/, int* error, ...) {
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  int kind = 0;
  PMPI_Error_class(*error, &kind);
  PMPI_Error_string(kind, text, &length);
  write_call();
  write_text("error %s\n", text);
  fprintf(stderr, "%s failed on rank %d: %s\n", current_call.name, world_rank, text);
  fflush(nullptr);
  _exit(EXIT_FAILURE);
}

const char* reason_not_to_trace(int thread_level) {
  if (const char* name = unknown_import()) return name;
  if (thread_level > MPI_THREAD_FUNNELED) return "MPI from several threads";
  if (world_size > kMostRanks) return "more than 64 ranks";
  return open_board() ? nullptr : "ranks that share no memory";
}

int begin_run(int error, int thread_level) {
  if (error != MPI_SUCCESS) return error;
  PMPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &world_size);
  open_record(world_rank);
  write_text("start %d\n", world_size);
  if (const char* reason = reason_not_to_trace(thread_level)) {
    write_text("untraced %s\n", reason);
    return MPI_SUCCESS;
  }
  MPI_Errhandler handler;
  PMPI_Comm_create_errhandler(write_error, &handler);
  PMPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  PMPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  PMPI_Comm_dup(MPI_COMM_SELF, &private_self);
  add_communicator(MPI_COMM_WORLD, 1);
  add_communicator(MPI_COMM_SELF, 2);
  await_turn();
  is_tracing = has_turn = true;
  return MPI_SUCCESS;
}

enum Purpose { kBeginning, kEnd, kFinalizing };

template <class Together>
void meet_everyone(Purpose purpose, Together together) {
  if (!is_tracing) return together();
  spin = {spin.number + 1};
  if (!meet(communicator(MPI_COMM_WORLD), purpose, together)) leave_deadlock();
}

void stop_recording() {
  write_text("end\n");
  is_recording = false;
}

/// A loop whose polls are refused would otherwise sleep after each of them.
bool skips_sleep() { return has_turn && most_polls > 0 && spin.polls > 0; }

}  // namespace
}  // namespace tracer

using namespace tracer;

extern "C" int MPI_Init(int* count, char*** words) {
  return begin_run(PMPI_Init(count, words), MPI_THREAD_SINGLE);
}

extern "C" int MPI_Init_thread(int* count, char*** words, int required, int* provided) {
  return begin_run(PMPI_Init_thread(count, words, required, provided), required);
}

extern "C" int MPI_Finalize() {
  stop_recording();
  meet_everyone(kFinalizing, [] {});
  if (is_tracing) hand_on();
  is_tracing = has_turn = false;
  return PMPI_Finalize();
}

// When MPI yields, a rank keeps the core during its turn, and sleeps outside it.
extern "C" int sched_yield() noexcept {
  if (!has_turn) nap();
  return 0;
}

extern "C" int nanosleep(const timespec* time, timespec* left) {
  const int error = skips_sleep() ? 0 : clock_nanosleep(CLOCK_MONOTONIC, 0, time, left);
  if (error != 0) errno = error;
  return error == 0 ? 0 : -1;
}

extern "C" int usleep(useconds_t microseconds) {
  const timespec time{microseconds / 1'000'000, microseconds % 1'000'000 * 1000L};
  return nanosleep(&time, nullptr);
}

extern "C" unsigned sleep(unsigned seconds) {
  timespec time{seconds, 0};
  return nanosleep(&time, &time) == 0 ? 0 : static_cast<unsigned>(time.tv_sec);
}

MPI_Comm warpmark::mpi::begin_section(int ranks, const char* values, ...) {
  MPI_Comm comm = MPI_COMM_NULL;
  meet_everyone(kBeginning, [&] {
    PMPI_Comm_split(MPI_COMM_WORLD, world_rank < ranks ? 0 : MPI_UNDEFINED, 0, &comm);
  });
  if (is_tracing) add_child(MPI_SUCCESS, MPI_COMM_WORLD, &comm);
  char text[200];
  va_list more;
  va_start(more, values);
  vsnprintf(text, sizeof text, values, more);
  va_end(more);
  is_recording = true;
  write_text("section %d %s\n", ranks, text);
  return comm;
}

void warpmark::mpi::end_section() {
  stop_recording();
  // The buffers of unfinished operations may have been freed and reused.
  for (Operation* each = newest_operation; each; each = each->older) {
    each->owned_bytes = 0;
    end_watch(each->watch);
  }
  meet_everyone(kEnd, [] {});
}

void warpmark::mpi::note_work(long units) {
  if (!is_tracing || units <= 0) return;
  note_progress();
  spin.end();
  write_text("work %ld\n", units);
}

void warpmark::mpi::limit_polling(long polls) { most_polls = polls; }
