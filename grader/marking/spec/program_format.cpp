#include "marking/spec/extension.hpp"
#include "marking/spec/format.hpp"

#include <algorithm>

namespace warpmark::spec {
namespace {

using enum Shape::Form;

Shape test_case() {
  const Shape range =
      map_of({{"from", Expression, "The lowest value that can be drawn.", kRequired},
              {"to", Expression, "The highest value that can be drawn.", kRequired},
              {"step", Expression, "The distance between values; 1 by default."}});
  const Shape speed =
      map_of({{"upload", Expression, "The factor by which uploads are slowed.", kRequired},
              {"compute", Expression, "The factor by which kernels are slowed.", kRequired},
              {"download", Expression, "The factor by which downloads are slowed.", kRequired}});
  const Shape files = either(named(Anything), list_of(Anything));
  return map_of({
      {"name", Text, "The case's name in feedback. With `each` it is the path by default."},
      {"each", Text,
       "A pattern such as data/*/, which makes one case of each folder or file that it finds. The "
       "case's other paths then start in that folder."},
      {"arguments", named(either(Expression, range)),
       "The value of each argument, or a range to draw it from."},
      {"on_a_card", named(either(Expression, range)),
       "Other values of arguments, for the runs that `speed` times on a real GPU."},
      {"command", list_of(Anything), "The case's own `command`, in place of the program's."},
      {"input", Text, "The program's standard input; empty by default."},
      {"input_file", Anything, "A file that is the program's standard input."},
      {"inputs", files,
       "Files or folders that the run finds in its working folder. A map gives each another name."},
      {"expected", files,
       "The right content of files that the program writes, under the same names or by a map. The "
       "name `stdout` stands for what it prints."},
      {"outputs", list_of(Anything), "The case's own `outputs`, in place of the program's."},
      {"credits", Number, "The credits that a fault in this case loses."},
      {"weight", Number, "In place of `credits`: the case's share of the credits that are left."},
      {"group", Text, "In place of `credits`: the group whose credits a fault in this case loses."},
      {"hidden", Flag,
       "Whether to keep the case out of releases and its details out of feedback; false by "
       "default."},
      {"only_for_checks", Flag,
       "Whether the case runs only when a check asks for it; false by default."},
      {"slowed", list_of(speed),
       "Slower speeds of the virtual GPU at which the case also runs. Timers and printed figures "
       "are judged on such a case."},
      {"needs_memory", Expression,
       "The memory that the case needs. Setting it makes the case large, so --quick skips it."},
      {"failures_count_as", Text, "The finding code for any fault that shows only in this case."},
  });
}

Shape call() {
  const Shape parameter = map_of({
      {"name", Text, "The parameter's name in feedback.", kRequired},
      {"type", Text, "The numeric type of the parameter or its elements, such as float.",
       kRequired},
      {"count", Expression, "Makes the parameter an array with this many elements."},
      {"value", Expression, "The fixed value of the parameter, or of each element."},
      {"from", Expression, "The lower bound of random values, in place of `value`."},
      {"to", Expression, "The upper bound of random values, in place of `value`."},
      {"sorted", Flag, "Whether the array is sorted in ascending order; false by default."},
      {"output", Flag,
       "Whether the array is compared after the call; false by default. An output without values "
       "starts poisoned."},
  });
  return map_of({
      {"function", Text, "The name of the student's function."},
      {"kernel", Text, "The name of the student's kernel, in place of `function`."},
      {"parameters", list_of(parameter), "The parameters of the function or kernel, in order."},
      {"returns", Text,
       "The function's return type; void by default. The returned value is compared."},
      {"on_device", Flag, "Whether the function's arrays are in GPU memory; false by default."},
      {"blocks", list_of(Expression), "The kernel's grid size, in one to three dimensions."},
      {"threads", list_of(Expression), "The kernel's block size, in one to three dimensions."},
      {"shared_bytes", Expression,
       "The kernel's dynamic shared memory, as a number of bytes; 0 by default."},
  });
}

Shape with_extensions(std::vector<Key> keys, std::vector<Key> Extension::*added) {
  for (const Extension& extension : extensions())
    std::ranges::copy(extension.*added, std::back_inserter(keys));
  return map_of(std::move(keys));
}

Shape limits() {
  return with_extensions(
      {{"cpu_time", Expression, "The CPU time that one run may take; 10 s by default."},
       {"output", Expression,
        "The size of a run's largest outputs, if it is beyond 4 MiB of text, 32 MiB of reports or "
        "256 MiB of files. Four times a case's own files is always allowed."},
       {"instructions", Number,
        "The warp instructions that one launch may execute; 1e8 by default."}},
      &Extension::limit_keys);
}

Shape deduction() {
  return either(
      Number,
      map_of({{"credits", Number, "The credits that the finding costs.", kRequired},
              {"meaning", Text,
               "The finding's description in the handout. The common codes have a default."},
              {"hint", Text, "Advice on fixing the fault. The common codes have a default."},
              {"each", Flag,
               "Whether the credits are deducted for each occurrence; false by default."},
              {"skips_large_cases", Flag,
               "Whether large cases are skipped after this finding; false by default."}}));
}

}  // namespace

const Shape& program_shape() {
  static const Shape shape = with_extensions(
      {
          {"machine", Text, "The virtual GPU for a CUDA program, by its name under `machines`."},
          {"toolchain", Text,
           "The toolchain for a program that is not CUDA, such as cpp, openmp or mpi."},
          {"files", list_of(Text),
           "The student's files that are built; the whole submission by default."},
          {"harness", list_of(Text),
           "The lab's own files, folders or patterns, relative to the spec's folder."},
          {"leave_out", list_of(Text), "Patterns of files that are no part of the `harness`."},
          {"build", Text,
           "A shell command such as make that builds the harness with the student's files, or the "
           "word cmake. By default warpmark compiles and links every source."},
          {"executable", Text, "The program that `build` makes, if it makes several."},
          {"call", call(), "A function or kernel for which warpmark generates the harness."},
          {"reference",
           map_of({{"toolchain", Text,
                    "The host toolchain that builds the reference's files. By default they are "
                    "built and run like the student's."},
                   {"files", list_of(Text), "The files of the reference solution that are built.",
                    kRequired}}),
           "Another program of the reference solution to compare with, such as a serial version or "
           "a call of cuBLAS.",
           kSecret},
          {"arguments", either(list_of(Text), named(one_of({"number", "text"}))),
           "The names of the program's whole-number arguments, in command-line order. A map gives "
           "each a type."},
          {"command", list_of(Anything),
           "The words of the command line, with {NAME} for an argument and {seed} for a fresh "
           "number. By default they are the arguments."},
          {"outputs", list_of(Anything),
           "The files that the program writes, besides those that a case has as `expected`."},
          {"groups", named(Number), "The credits of each group of cases, which must all be right."},
          {"may_pass", list_of(one_of({"zeros", "input", "last-element", "empty-function"})),
           "The faulty outputs that `validate` tries, as far as they may earn credits here.",
           kSecret},
          {"recorded", Text, "The file with the reference's runs. `release` writes it."},
          {"limits", limits(), "The limits beyond which a run counts as a timeout."},
          {"cases", list_of(test_case()), "The test cases on which the program is run.", kRequired},
          {"deductions", named(deduction()),
           "The credits that each finding code costs. `others` covers the common codes that are "
           "not listed. By default a common code costs its case's credits, or else all the "
           "program's."},
      },
      &Extension::keys);
  return shape;
}

const Shape& toolchain_shape() {
  static const Shape shape = map_of({
      {"format", Number, "The version of the file format, which must be 1.", kRequired},
      {"title", Text,
       "The toolchain's name in messages; by default that of the toolchain it extends, or of its "
       "file."},
      {"extends", Text, "Another toolchain whose settings this one inherits."},
      {"compiler", Text,
       "The compiler, as a path or a program on PATH. It is required without `extends`."},
      {"flags", list_of(Anything), "Compiler arguments that go before the source files."},
      {"libraries", list_of(Anything), "Compiler arguments that go after the source files."},
      {"sources", list_of(Text),
       "Files that are built with every program, relative to this file or under warpmark's "
       "{tracers}. A folder adds its headers."},
      {"launcher", list_of(Anything),
       "The command that starts the program, such as mpirun. {NAME} stands for a case's argument."},
      {"environment", named(Anything),
       "Environment variables for builds and runs. {NAME} stands for a case's argument."},
      {"binds", list_of(Anything),
       "Paths that the sandbox makes visible. Each starts with / or {prefix}."},
      {"needs", list_of(Anything),
       "Programs or files that must exist for the toolchain to count as installed."},
      {"self_test", Text,
       "The source file of a correct program. It is run after a failed run, to test whether this "
       "machine is at fault."},
      {"install", Text, "Installation advice for a user who lacks the toolchain."},
      {"slowdown", Expression,
       "The factor by which the limit on CPU time is multiplied; 1 by default."},
  });
  return shape;
}

}  // namespace warpmark::spec
