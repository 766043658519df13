#pragma once

#include <mpi.h>

// Every rank of `comm` calls the function, with the same sizes. The handout says what each must do.

/// Part 5. Afterwards `data` holds on every rank what it held on `root`.
void broadcast(double* data, int count, int root, MPI_Comm comm);

/// Part 6. Afterwards sums[i] is the sum of values[i] over the ranks from 0 up to and with this
/// one.
void prefix_sum(const long* values, long* sums, int count, MPI_Comm comm);

/// Part 7. Afterwards the keys ascend within each rank, and from each rank to the next.
void odd_even_sort(int* keys, int count, MPI_Comm comm);

/// Part 8. Fills each row of `next` by relax_row(). Both strips have `rows` rows of `width` values.
void relax_strip(const double* strip, double* next, int rows, int width, MPI_Comm comm);

/// Is given to you. Computes a row's next values from the row itself and the two beside it.
void relax_row(const double* above, const double* row, const double* below, double* next,
               int width);
