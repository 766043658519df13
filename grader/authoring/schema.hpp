#pragma once

#include <string>

namespace warpmark::authoring {

/// Returns one JSON Schema for assignment.yaml, part files, solutions.yaml and toolchain files.
std::string json_schema();

}  // namespace warpmark::authoring
