#pragma once

#include <string>

namespace warpmark::authoring {

/// One JSON Schema for assignment.yaml, the files of parts, solutions.yaml and toolchain files.
std::string json_schema();

}  // namespace warpmark::authoring
