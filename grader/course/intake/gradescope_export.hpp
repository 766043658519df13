#pragma once

#include <map>
#include <string>

#include "course/intake/class_list.hpp"
#include "submission/formats/archive.hpp"

namespace warpmark::intake {

/// Splits submission_metadata.yml into YAML text per folder. The results of earlier runs, which are
/// nearly all of the file, are dropped. Throws Damaged.
std::map<std::string, std::string> read_gradescope_records(const submission::Entry& metadata);

/// Takes the id, the submitters and the time from a record. Returns false if it names nobody.
bool apply_gradescope_record(const std::string& record, HandIn& hand_in);

}  // namespace warpmark::intake
