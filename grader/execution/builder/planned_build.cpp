#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "execution/builder/blame.hpp"
#include "execution/builder/harness_errors.hpp"
#include "execution/builder/loose_sources.hpp"
#include "execution/builder/mishaps.hpp"
#include "execution/builder/windows_files.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

using Words = std::vector<std::string>;

/// Given files lie outside kBuildRoot, so that none of their lines is taken for the student's.
const fs::path kGiven = "/warpmark";
const fs::path kOutputFolder = "warpmark-build";

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

std::vector<fs::path> paths_of_given(const plan::Plan& plan) {
  std::vector<fs::path> paths;
  paths.reserve(plan.harness.size());
  for (const plan::GivenFile& file : plan.harness) paths.push_back(kGiven / "harness" / file.name);
  return paths;
}

/// A listed file may be data, which must not be re-encoded.
std::string as_built(const std::string& name, const std::string& bytes) {
  return is_program_text(name) ? decode_text(bytes) : bytes;
}

class PlannedBuild {
 public:
  PlannedBuild(const submission::Submission& submission, const plan::Plan& plan,
               const Toolchain& toolchain, const fs::path& scratch, bool lenient)
      : submission_(submission),
        plan_(plan),
        given_(scratch / "given"),
        workspace_(submission, toolchain, scratch / "build", paths_of_given(plan)) {
    if (const plan::Recipe* recipe = toolchain.recipe()) {
      compiler_ = {recipe->compiler};
      append(compiler_, recipe->flags);
      libraries_ = recipe->libraries;
    } else {
      compiler_ = nvcc_command(lenient);
      libraries_ = toolchain.library_options();
    }
    fs::create_directories(workspace_.folder() / kOutputFolder);
    add_given_files();
    add_students_files();
  }

  Build run() {
    Words link = compiler_;
    for (const Unit& unit : units_) {
      if (!(unit.owner == Unit::Toolchain ? compile_once(unit) : compile(unit))) return failure();
      link.push_back(unit.object);
    }
    append(link, libraries_);
    append(link, {"-o", kOutputFolder / "program"});
    if (!workspace_.run(link)) return failure();
    Program program = workspace_.program(kOutputFolder / "program");
    program.inputs = std::move(inputs_);
    return {.programs = {program}};
  }

 private:
  struct Unit {
    fs::path source;
    fs::path object;
    enum Owner { Student, Harness, Toolchain } owner = Student;
  };

  bool compile(const Unit& unit) {
    Words command = compiler_;
    if (unit.owner != Unit::Toolchain)
      append(command, {"-I" + (kGiven / "harness").string(), "-I" + (kGiven / "student").string()});
    append(command, {"-I" + (kGiven / "toolchain").string(), "-I" + (kGiven / "include").string()});
    append(command, {"-c", unit.source, "-o", unit.object});
    return workspace_.run(command);
  }

  /// A toolchain's own sources give the same object for every submission.
  bool compile_once(const Unit& unit) {
    static std::map<std::string, std::string> objects;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    const std::string key =
        plan::Plan{{unit.source}, {}, *workspace_.toolchain().recipe()}.fingerprint();
    const fs::path object = workspace_.folder() / unit.object;
    if (const auto kept = objects.find(key); kept != objects.end()) {
      write_file(object, kept->second);
      return true;
    }
    if (!compile(unit)) return false;
    objects[key] = read_file(object);
    return true;
  }

  void add_unit(const fs::path& source, Unit::Owner owner) {
    if (plan::is_source(source))
      units_.push_back({source, kOutputFolder / fmt::format("unit{}.o", units_.size()), owner});
  }

  void add_folder(const std::string& name, const std::vector<plan::GivenFile>& files) {
    fs::create_directories(given_ / name);
    for (const plan::GivenFile& file : files)
      write_file(given_ / name / file.name, as_built(file.name, file.text));
    workspace_.mount(given_ / name, kGiven / name);
  }

  bool is_included(const std::string& name) const {
    return std::ranges::any_of(plan_.harness, [&](const plan::GivenFile& file) {
      return contains(as_built(file.name, file.text), fmt::format("#include \"{}\"", name));
    });
  }

  /// Given files are linked first, so that the linker blames the student's file for a duplicate.
  void add_given_files() {
    add_folder("harness", plan_.harness);
    for (const plan::GivenFile& file : plan_.harness) {
      if (!is_included(file.name)) add_unit(kGiven / "harness" / file.name, Unit::Harness);
      inputs_[file.name] = file.text;
      for (const fs::path& copy : submission_.files) {
        if (is_same_name(copy.filename(), file.name))
          write_file(workspace_.folder() / copy, forwarder_to(kGiven / "harness" / file.name));
      }
    }
    workspace_.mount(plan::harness_library(), kGiven / "include");
    const plan::Recipe* recipe = workspace_.toolchain().recipe();
    if (!recipe) return;
    add_folder("toolchain", recipe->sources);
    for (const plan::GivenFile& file : recipe->sources)
      add_unit(kGiven / "toolchain" / file.name, Unit::Toolchain);
    add_unit(kGiven / "include/crash_lines.cpp", Unit::Toolchain);
  }

  /// A forwarding header gives each file the spec's name, wherever it lies and however it is spelt.
  void add_students_files() {
    std::vector<plan::GivenFile> forwards;
    for (const fs::path listed : plan_.files) {
      const fs::path file = *find_listed(submission_, listed);
      const std::string name = listed.filename();
      forwards.push_back({name, forwarder_to(kBuildRoot / file)});
      // nvcc hands names to a shell, and splits them at commas.
      const bool is_plain = file == listed;
      if (!is_included(name))
        add_unit(is_plain ? kBuildRoot / file : kGiven / "student" / name, Unit::Student);
      inputs_[name] = as_built(name, submission_.read(file));
    }
    add_folder("student", forwards);
  }

  Build failure() const {
    Build failed{.error = workspace_.error()};
    std::vector<fs::path> objects;
    for (const Unit& unit : units_) {
      if (unit.owner == Unit::Student) objects.push_back(unit.object);
    }
    explain_error(failed.error, workspace_, objects, !plan_.harness.empty());
    if (failed.error.where.file.empty())
      failed.error.where.file = *find_listed(submission_, plan_.files.front());
    return failed;
  }

  const submission::Submission& submission_;
  const plan::Plan& plan_;
  fs::path given_;
  Workspace workspace_;
  Words compiler_;
  Words libraries_;
  std::vector<Unit> units_;
  std::map<std::string, std::string> inputs_;
};

/// The machine may be at fault even if the error names a line of the student's.
void expect_working_recipe(const plan::Recipe& recipe, const Toolchain& toolchain,
                           const fs::path& scratch) {
  const plan::Plan plan{{"main.cpp"}, {}, recipe};
  write_file(scratch / "sound/main.cpp", "int main() {}\n");
  const submission::Submission sound = submission::open_folder(scratch / "sound");
  const Build control = PlannedBuild(sound, plan, toolchain, scratch, false).run();
  if (!control.programs.empty()) return;
  throw plan::MissingToolchain(
      fmt::format("the toolchain for {} cannot build even an empty program here ({}). {}",
                  recipe.title, control.error.message, recipe.install));
}

Build build_listed(const submission::Submission& submission, const plan::Plan& plan,
                   const Toolchain& toolchain, const fs::path& scratch) {
  for (const std::string& name : plan.files) {
    if (!find_listed(submission, name)) return {.error = {.missing_file = name}};
  }
  Build first = PlannedBuild(submission, plan, toolchain, scratch / "strict", false).run();
  if (!first.programs.empty()) return first;
  if (plan.recipe) {
    expect_working_recipe(*plan.recipe, toolchain, scratch / "control");
    return first;
  }
  expect_toolkit_header(first.error);
  Build second = PlannedBuild(submission, plan, toolchain, scratch / "lenient", true).run();
  if (!second.programs.empty()) return second;
  expect_working_compiler(first.error, toolchain, scratch / "control");
  for (const Build* failed : {&first, &second})
    refuse_feature(failed->error.refused_feature, toolchain);
  return first;
}

}  // namespace

std::optional<fs::path> find_listed(const submission::Submission& submission,
                                    const fs::path& name) {
  if (std::ranges::count(submission.files, name) > 0) return name;
  if (auto file = submission.find({name.filename()})) return file;
  return submission.find({name.filename().string() + ".txt"});
}

Build build(const submission::Submission& submission, const plan::Plan& plan,
            const Toolchain& toolchain, const fs::path& scratch) {
  return with_disk_full_check([&] {
    return plan.files.empty() ? build(submission, toolchain, scratch)
                              : build_listed(submission, plan, toolchain, scratch);
  });
}

}  // namespace warpmark::builder
