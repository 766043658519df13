#pragma once

#include "execution/builder/diagnostics.hpp"
#include "execution/builder/toolchain.hpp"

/// These functions throw CannotRun if a failed build is not the student's fault.
namespace warpmark::builder {

void expect_working_compiler(const BuildError& error, const Toolchain& toolchain,
                             const fs::path& scratch);
void expect_toolkit_header(const BuildError& error);
void refuse_feature(const std::string& feature, const Toolchain& toolchain);

}  // namespace warpmark::builder
