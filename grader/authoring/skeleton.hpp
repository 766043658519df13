#pragma once

#include "authoring/solutions.hpp"

namespace warpmark::authoring {

/// A small assignment of that name, whole in one folder, with the schema for editors.
Files skeleton(const std::string& name);

}  // namespace warpmark::authoring
