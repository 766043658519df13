#pragma once

#include "marking/spec/keys.hpp"

/// These shapes declare the keys of a spec's files. A check's keys are declared with its kind.
namespace warpmark::spec {

const Shape& assignment_shape();
const Shape& part_shape();
const Shape& program_shape();
const Shape& toolchain_shape();

}  // namespace warpmark::spec
