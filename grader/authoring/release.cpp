#include "authoring/release.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "authoring/released_part.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/materials.hpp"
#include "marking/pipeline/self_check.hpp"
#include "support/error.hpp"

namespace warpmark::authoring {
namespace {

using spec::Node;

constexpr const char* kRootFile = "assignment.yaml";

constexpr const char* kInstructions = R"(# {}

The task is in `handout`. With THIS for the path of this folder:

```sh
warpmark init THIS my-work      # the handout and the files to start from
warpmark check THIS my-work
```

{}
)";

constexpr const char* kOnSelfChecks =
    "The check builds and runs your code, and compares its results in the cases that you can see.\n"
    "It looks whether your answers are there, have the right dimension and agree with each other.\n"
    "It does not know the right answers, and gives no mark.";
constexpr const char* kOnPractice =
    "This is for practice: the check gives marks and full feedback, and the key is in this folder.";

bool is_bundled(const fs::path& file) {
  return is_within(fs::weakly_canonical(file), fs::weakly_canonical(data_directory() / "specs"));
}

void add_folder(const fs::path& from, const fs::path& to, Files& files) {
  for (auto& [name, content] : read_folder(from)) files.try_emplace(to / name, std::move(content));
}

/// Bundled machines are only named, and other machines are copied.
Node released_machines(const spec::Assignment& assignment, Files& files) {
  std::vector<Node> entries;
  for (const Node& entry : assignment.place.entries_of("machines")) {
    const fs::path file =
        std::get<const models::Machine*>(assignment.bindings.at(entry.key()))->file;
    const bool everyone_has_it = is_bundled(file) && file.parent_path().filename() == "machines";
    const fs::path name =
        everyone_has_it ? file.stem() : fs::path("machines") / (entry.key() + ".yaml");
    if (!everyone_has_it) files[name] = Node::load(file).to_yaml();
    entries.push_back(Node::scalar(entry.key(), name));
  }
  return Node::map("machines", entries);
}

/// The variant's values become constants, so that neither the secret nor their ranges are needed.
Node released_constants(const spec::Assignment& assignment) {
  std::vector<Node> entries;
  for (const spec::Variant& variant : assignment.variants)
    entries.push_back(Node::scalar(variant.name, variant.text));
  std::ranges::copy(assignment.place.entries_of("constants"), std::back_inserter(entries));
  return Node::map("constants", entries);
}

void add_toolchains(const spec::Assignment& assignment, Files& files) {
  for (const fs::path& folder :
       {assignment.folder / "toolchains", assignment.folder / "../toolchains"}) {
    if (fs::is_directory(folder) &&
        fs::canonical(folder) != fs::weakly_canonical(data_directory() / "specs/toolchains"))
      add_folder(folder, "toolchains", files);
  }
}

Node without_names(Node root, const std::set<std::string>& names) {
  for (const char* key : {"machines", "constants"}) {
    Node kept = root[key];
    for (const std::string& name : names) kept = kept.without(name);
    root = kept.entries().empty() ? root.without(key) : root.with(kept);
  }
  return root;
}

void load(const Node& root, const fs::path& folder) {
  write_file(folder / kRootFile, root.to_yaml());
  pipeline::validate(spec::load_assignment(folder), {});
}

}  // namespace

Release::Release(bool practice, pipeline::Options options)
    : practice_(practice), options_(std::move(options)) {
  options_.seed = 0;
  options_.device = plan::Device::Virtual;
  if (!options_.evidence) options_.evidence = &runs_;
  options_.most_cached_bytes = kGiB;
}

/// Loading evaluates every expression, so a name is unused if the spec loads without it.
Node Release::without_unused(const Node& root, const fs::path& folder) {
  if (!unused_) {
    unused_.emplace();
    for (const char* key : {"constants", "machines"}) {
      for (const Node& entry : std::views::reverse(root[key].entries())) {
        unused_->insert(entry.key());
        try {
          load(without_names(root, *unused_), folder);
        } catch (const UsageError&) {
          unused_->erase(entry.key());
        }
      }
    }
  }
  return without_names(root, *unused_);
}

void Release::write(const spec::Assignment& assignment, const fs::path& out) {
  pipeline::expect_keys(assignment);
  pipeline::validate(assignment, {});
  Files files;
  for (const auto& [kind, folder] :
       {std::pair("exercises", "handout"), {"student_template", "template"}}) {
    for (auto& [name, content] : pipeline::filled_in(assignment, kind))
      files[folder / name] = std::move(content);
  }
  files["README.md"] =
      fmt::format(kInstructions, assignment.title, practice_ ? kOnPractice : kOnSelfChecks);
  add_toolchains(assignment, files);

  Node root = assignment.place.without("variants").without("parts");
  if (!practice_) root = root.with(Node::scalar("self_check", "true"));
  if (!assignment.variant_tag.empty())
    root = root.with(Node::scalar("variant", assignment.variant_tag));
  root = root.with(released_machines(assignment, files)).with(released_constants(assignment));
  const ScratchDirectory scratch;
  const fs::path folder = scratch.path() / "specs/release";
  std::vector<Node> parts;
  for (const spec::Part& part : assignment.parts) {
    ReleasedPart released = release_part(assignment, part, practice_, options_);
    parts.push_back(std::move(released.node));
    files.merge(released.files);
    remarks_.insert(released.remarks.begin(), released.remarks.end());
    for (const auto& [name, source] : released.copies) {
      fs::create_directories((folder / name).parent_path());
      fs::copy_file(source, folder / name, fs::copy_options::skip_existing);
    }
  }
  root = root.with(Node::list("parts", parts));

  write_folder(folder, files);
  pipeline::restore_programs(assignment, folder / "template");
  root = without_unused(root, folder);
  try {
    load(root, folder);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format(
        "the release would not load by itself. Name each file that the spec needs under `machines` "
        "or `harness`, or put it into `toolchains`. ({})",
        error.what()));
  }
  for (const std::string& name : *unused_) fs::remove(folder / "machines" / (name + ".yaml"));
  for (const fs::path& name : regular_files(folder)) {
    fs::create_directories((out / name).parent_path());
    fs::copy_file(folder / name, out / name);
  }
}

}  // namespace warpmark::authoring
