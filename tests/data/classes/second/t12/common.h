#ifndef COMMON_H
#define COMMON_H
#include <stddef.h>
struct Array { double *data; size_t size; };
double getTimeStamp();
void report(const char *what, double seconds, double bytes);
void runScale(Array a, int blocks, int threads);
void peek(Array a);
#endif
