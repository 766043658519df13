#include "marking/spec/reference_program.hpp"

#include "marking/spec/toolchain_file.hpp"

namespace warpmark::spec {

std::optional<Program> reference_program(const Program& program, const Assignment& assignment) {
  const Node* node = program.place.find("reference");
  if (!node) return std::nullopt;
  if (program.plan.files.empty() || program.place.find("call"))
    node->fail("`reference` goes with `files`, and not with a `call`. Remove it.");
  Program other = program;
  other.plan.files = node->texts_of("files");
  if (other.plan.files.empty()) node->fail("list the reference solution's `files`.");
  if (const Node* name = node->find("toolchain")) {
    other.machine = nullptr;
    other.plan.recipe = load_toolchain(name->text(), assignment.folder, program.arguments, *name);
  }
  return other;
}

}  // namespace warpmark::spec
