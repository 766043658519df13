#include <stdio.h>
#include <time.h>
#include "common.h"

double getTimeStamp() {
    timespec ts;
    clock_gettime(CLOCK_MONOTONIC, &ts);
    return (double)ts.tv_sec + (double)ts.tv_nsec * 1.e-9;
}

void report(const char *what, double seconds, double bytes) {
    printf("%s.....%.9f sec.....%.4f Gbit/s\n", what, seconds, 8 * bytes / seconds / 1e9);
}
