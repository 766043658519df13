// Times the work alternately on one thread and on all. Each line of the report `times` holds the
// threads, the seconds, and the seconds for which threads were ready but got no core.
#include <dirent.h>
#include <omp.h>

#include "report.hpp"

namespace {

constexpr int kRounds = 5;

int all_threads = 0;
/// The count starts below zero, since the first round only warms up.
int timings = -2;
double started = 0;
double waited_before = 0;

double seconds_waited() {
  double waited = 0;
  DIR* threads = opendir("/proc/self/task");
  if (!threads) return 0;
  while (const dirent* thread = readdir(threads)) {
    char path[300];
    snprintf(path, sizeof path, "/proc/self/task/%s/schedstat", thread->d_name);
    FILE* file = thread->d_name[0] == '.' ? nullptr : fopen(path, "r");
    if (!file) continue;
    double nanoseconds = 0;
    if (fscanf(file, "%*f %lf", &nanoseconds) == 1) waited += nanoseconds / 1e9;
    fclose(file);
  }
  closedir(threads);
  return waited;
}

int threads_now() { return timings % 2 == 0 ? 1 : all_threads; }

}  // namespace

extern "C" void warpmark_work_starts() {
  if (all_threads == 0) all_threads = omp_get_max_threads();
  omp_set_num_threads(threads_now());
  waited_before = seconds_waited();
  started = omp_get_wtime();
}

extern "C" bool warpmark_work_ends() {
  const double seconds = omp_get_wtime() - started;
  if (timings >= 0) {
    const double waited = seconds_waited() - waited_before;
    warpmark::report("times", "%d %.9f %.9f\n", threads_now(), seconds, waited);
  }
  return ++timings < 2 * kRounds;
}
