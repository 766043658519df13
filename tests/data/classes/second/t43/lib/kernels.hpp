#pragma once
void scale_once(double* v, long n, int blocks, int threads);
double largest(const double* v, long n);
