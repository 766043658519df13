#include "new_assignment.hpp"

namespace warpmark::test {

NewAssignment::NewAssignment() {
  fs::copy(source_path("examples/skeletons/kernel"), folder(), fs::copy_options::recursive);
}

void NewAssignment::write(const std::string& file, const std::string& content) const {
  write_file(fs::path(folder()) / file, content);
}

void NewAssignment::edit(const std::string& file, const std::string& from,
                         const std::string& to) const {
  write(file, edited(read_file(fs::path(folder()) / file), from, to));
}

void NewAssignment::move_to_the_host() const {
  edit("assignment.yaml", "machine: card", "toolchain: cpp");
  edit("assignment.yaml", "kernel.cu", "saxpy.cpp");
  edit("assignment.yaml", "kernel: saxpy\n        blocks: ceil(n / 256)\n        threads: 256",
       "function: saxpy");
  edit("assignment.yaml", "safe-kernels", "clean-exit");
  const std::string head = "void saxpy(int n, float a, const float* x, float* y) {\n";
  write("template/saxpy.cpp", head + "}\n");
  write("reference/saxpy.cpp", head + "  for (int i = 0; i < n; ++i) y[i] += a * x[i];\n}\n");
  write("solutions.yaml", R"(format: 1
solutions:
  - {name: adds nothing, part: 2, finds: [wrong-result], edits: [{file: saxpy.cpp, replace: "] +=", with: "] ="}]}
)");
}

}  // namespace warpmark::test
