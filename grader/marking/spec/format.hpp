#pragma once

#include "marking/spec/keys.hpp"

/// The keys of each file of a spec. Those of a check are declared with its kind.
namespace warpmark::spec {

const Shape& assignment_shape();
const Shape& part_shape();
const Shape& program_shape();
const Shape& toolchain_shape();

}  // namespace warpmark::spec
