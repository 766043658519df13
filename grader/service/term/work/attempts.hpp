#pragma once

#include "service/term/term.hpp"

namespace warpmark::term {

/// An Attempt is one hand-in. Its receipt is the id, the time and the archive's hash.
struct Attempt {
  int64_t id = 0;
  std::string assignment;
  std::string student;
  Instant received = 0;
  std::string sha256;
  int64_t size = 0;
  std::string variant_of;
  bool is_after_publishing = false;
  /// These three are empty until a job has unpacked the archive.
  std::string submission_hash;
  std::string doubts;
  std::string notes;
};

/// Looks only at the first bytes, since the server opens no archive. Returns "" for other data.
std::string archive_extension(std::string_view bytes);
/// Throws http::Refusal unless the bytes start like an archive.
void expect_archive(std::string_view bytes);

/// The attempt is on disk when this returns. Throws http::Refusal.
Attempt hand_in(Store& store, const Assignment& assignment, const Person& student,
                std::string_view archive, Instant received);

std::optional<Attempt> find_attempt(Store& store, int64_t id);
/// These two list the oldest first. A unit has the attempts of every team its members were in.
std::vector<Attempt> attempts_of(Store& store, const Assignment& assignment, const Unit& unit);
std::vector<Attempt> all_attempts(Store& store, const Assignment& assignment);
std::string archive_of(Store& store, const Attempt& attempt);
fs::path work_folder(const Store& store, const Attempt& attempt);

/// Everyone in a unit works on the variant that its id draws.
spec::Draw draw_for(const Store& store, const Assignment& assignment, const std::string& unit);
std::string unit_id_for(const Assignment& assignment, const std::string& person);

gradebook::Entry entry_for(const Store& store, const Course& course, const Unit& unit,
                           const Attempt& attempt);

/// Makes this attempt count, until the unit hands in again.
void choose_attempt(Store& store, const Assignment& assignment, const Unit& unit, int64_t attempt,
                    const std::string& who, const std::string& why);

}  // namespace warpmark::term
