#pragma once

#include "service/term/course/course.hpp"

namespace warpmark::term {

/// Reads a course file's text, with its roster and specs. The assignments have no units yet.
/// `earlier` may be null, and otherwise lends its unchanged specs. Throws UsageError.
Course load_course(const fs::path& folder, const std::string& text, const Course* earlier);

void read_people(const fs::path& folder, Course& course);
Teams teams_at(const spec::Node& node, const Course& course);
void read_sign_ins(const fs::path& folder, Course& course);

/// Reads a whole number from 0 to 10,000.
int64_t small_number_at(const spec::Node& parent, const std::string& key, int64_t otherwise);

/// The stamp changes whenever one of the files is written.
std::string stamp_of(const std::vector<fs::path>& files);

std::shared_ptr<const LoadedSpec> load_spec(const pipeline::Options& options);

}  // namespace warpmark::term
