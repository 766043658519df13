#pragma once

#include "service/term/work/attempts.hpp"

namespace warpmark::term {

struct Counted {
  gradebook::Entry entry;
  int64_t attempt = 0;
  int64_t late_days = 0;
  /// This is false while the run lacks a result that the choice or the mark depends on.
  bool is_marked = true;
};

/// Chooses the attempt that counts. Work that comes past the cutoff never displaces earlier work.
/// With `queues_marking`, a job is queued for each result that is lacking.
std::optional<Counted> counted_attempt(Store& store, const Course& course,
                                       const Assignment& assignment, const Unit& unit,
                                       const gradebook::Run& run, bool queues_marking);

}  // namespace warpmark::term
