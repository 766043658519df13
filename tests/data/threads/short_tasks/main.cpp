// Left to itself, the thread that makes these two short tasks late in the run is likely to run
// both, and then no race is seen.
int shared = 0;

int main() {
  for (volatile int wait = 0; wait < 1000000; wait = wait + 1) continue;
#pragma omp parallel
#pragma omp single
  {
#pragma omp task
    shared = 1;
#pragma omp task
    __builtin_printf("%d\n", shared);
#pragma omp taskwait
  }
}
