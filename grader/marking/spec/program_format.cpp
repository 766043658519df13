#include "marking/spec/extension.hpp"
#include "marking/spec/format.hpp"

#include <algorithm>

namespace warpmark::spec {
namespace {

using enum Shape::Form;

Shape test_case() {
  const Shape range = map_of({{"from", Expression, "The least value.", kRequired},
                              {"to", Expression, "The greatest value.", kRequired},
                              {"step", Expression, "Between two values; 1 by default."}});
  const Shape speed = map_of({{"upload", Expression, "A factor on its time.", kRequired},
                              {"compute", Expression, "A factor on its time.", kRequired},
                              {"download", Expression, "A factor on its time.", kRequired}});
  return map_of({
      {"name", Text, "For feedback.", kRequired},
      {"arguments", named(either(Expression, range)), "Each a value, or a range to draw from."},
      {"input", Text, "Standard input."},
      {"hidden", Flag, "It is not released, and feedback tells nothing of it."},
      {"only_for_checks", Flag, "It is run only where a check asks for it."},
      {"slowed", list_of(speed), "Further speeds, at which timers and figures are judged."},
      {"needs_memory", Expression, "Makes it a large case, which --quick leaves out."},
      {"failures_count_as", Text, "The code for what goes wrong in this case alone."},
  });
}

Shape call() {
  const Shape parameter = map_of({
      {"name", Text, "For feedback.", kRequired},
      {"type", Text, "A type of number, such as float; of an array, that of its elements.",
       kRequired},
      {"count", Expression, "Makes it an array of so many elements."},
      {"value", Expression, "Its value, or that of each element."},
      {"from", Expression, "The least of its random values."},
      {"to", Expression, "The greatest of its random values."},
      {"sorted", Flag, "The random values ascend."},
      {"output", Flag, "The array is compared afterwards. Without values, it starts poisoned."},
  });
  return map_of({
      {"function", Text, "The name of the student's function."},
      {"kernel", Text, "Or that of the student's kernel."},
      {"parameters", list_of(parameter), "In their order."},
      {"returns", Text, "The type of the function's value, which is compared."},
      {"on_device", Flag, "The function's arrays lie on the GPU."},
      {"blocks", list_of(Expression), "The kernel's grid: one to three sizes."},
      {"threads", list_of(Expression), "The kernel's block: one to three sizes."},
      {"shared_bytes", Expression, "The kernel's dynamic shared memory."},
  });
}

Shape with_extensions(std::vector<Key> keys, std::vector<Key> Extension::*added) {
  for (const Extension& extension : extensions())
    std::ranges::copy(extension.*added, std::back_inserter(keys));
  return map_of(std::move(keys));
}

Shape limits() {
  return with_extensions(
      {{"cpu_time", Expression, "Of a run; 10 s by default."},
       {"instructions", Number, "Warp instructions of a launch; 1e8 by default."}},
      &Extension::limit_keys);
}

Shape deduction() {
  return either(Number,
                map_of({{"credits", Number, "What it costs.", kRequired},
                        {"meaning", Text, "For the handout. The common codes have one built in."},
                        {"hint", Text, "How to mend it. The common codes have one built in."},
                        {"each", Flag, "It is charged for each occurrence."},
                        {"skips_large_cases", Flag, "After it, large cases are not run."}}));
}

}  // namespace

const Shape& program_shape() {
  static const Shape shape = with_extensions(
      {
          {"machine", Text, "For CUDA: the virtual GPU, by its name under `machines`."},
          {"toolchain", Text, "For anything else: such as cpp, openmp or mpi."},
          {"files", list_of(Text),
           "The student's files. Without it, the whole submission is built."},
          {"harness", list_of(Text),
           "Your own sources, which call the student's; from the spec's folder."},
          {"call", call(), "A function or kernel, for which warpmark writes the harness."},
          {"reference",
           map_of({{"toolchain", Text, "A host toolchain.", kRequired},
                   {"files", list_of(Text), "In the reference solution.", kRequired}}),
           "Compare with other files of the reference, such as a serial version.", kSecret},
          {"arguments", list_of(Text),
           "The names of a case's whole numbers, as on the command line."},
          {"limits", limits(), "What counts as never ending."},
          {"cases", list_of(test_case()), "What is run.", kRequired},
          {"deductions", named(deduction()),
           "By code: what it costs. `others` prices the common codes that are not listed."},
      },
      &Extension::keys);
  return shape;
}

const Shape& toolchain_shape() {
  static const Shape shape = map_of({
      {"format", Number, "Write 1.", kRequired},
      {"title", Text, "For messages."},
      {"extends", Text, "A toolchain to start from."},
      {"compiler", Text, "A program on PATH, or its path."},
      {"flags", list_of(Anything), "Before the sources."},
      {"libraries", list_of(Anything), "After the sources."},
      {"sources", list_of(Text),
       "Built with every program; from this file's folder, or from warpmark's own {tracers}. A "
       "folder stands for its headers."},
      {"launcher", list_of(Anything), "Stands before the program. {NAME} is a case's argument."},
      {"environment", named(Anything), "For builds and runs. {NAME} is a case's argument."},
      {"binds", list_of(Anything), "What the sandbox has to see."},
      {"needs", list_of(Anything), "Programs or files that show that it is installed."},
      {"self_test", Text, "A right program, which shows whether runs can work on this machine."},
      {"install", Text, "What to tell a user who lacks it."},
      {"slowdown", Expression, "A factor on the limit of CPU time."},
  });
  return shape;
}

}  // namespace warpmark::spec
