#pragma once

#include <map>
#include <string>

#include "course/intake/class_list.hpp"
#include "submission/formats/archive.hpp"

namespace warpmark::intake {

/// The records of submission_metadata.yml by their folders, as YAML text. The results of earlier
/// runs, which are nearly all of the file, are not kept. Throws Damaged.
std::map<std::string, std::string> read_gradescope_records(const submission::Entry& metadata);

/// Takes the id, the submitters and the time from a record. Returns false if it names no one.
bool apply_gradescope_record(const std::string& record, HandIn& hand_in);

}  // namespace warpmark::intake
