#include <fmt/format.h>

#include <algorithm>

#include "marking/spec/loading.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

constexpr size_t kMostCases = 1000;

uint64_t argument_at(const Node& node, const Bindings& bindings) {
  const bool is_zero = Expression(node).evaluate_as(models::kNumber, bindings) == 0;
  return is_zero ? 0 : count_at(node, bindings);
}

Case::Range load_range(const Node& node, const Bindings& bindings) {
  if (!node.is_map()) return {argument_at(node, bindings), argument_at(node, bindings)};
  const Case::Range range{argument_at(node["from"], bindings), argument_at(node["to"], bindings),
                          node.find("step") ? count_at(node["step"], bindings) : 1};
  if (range.to < range.from) node.fail("`to` is below `from`. Swap them.");
  return range;
}

class CaseReader {
 public:
  /// `match` is what the case's pattern has found, or empty.
  CaseReader(const Node& node, const fs::path& match, const Assignment& assignment,
             const Program& program)
      : node_(node), program_(program), bindings_(assignment.bindings), folder_(assignment.folder) {
    case_.place = node.without("each");
    if (match.empty()) return;
    const fs::path found = match.has_filename() ? match : match.parent_path();
    case_.name = fs::absolute(found).lexically_normal().lexically_relative(
        fs::absolute(assignment.folder).lexically_normal());
    folder_ = fs::is_directory(found) ? found : found.parent_path();
    known_ = {{"file", found.filename()}, {"stem", found.stem()}};
    if (!fs::is_directory(found)) case_.inputs.push_back({found.filename(), found});
  }

  Case read() && {
    if (case_.name.empty() || node_.find("name")) case_.name = filled(node_["name"]);
    if (std::ranges::count(program_.cases, case_.name, &Case::name) > 0)
      node_.fail(fmt::format("another case is called '{}' too. Choose a new name.", case_.name));
    case_.failures_count_as = node_.text_or("failures_count_as", "");
    case_.standard_input = node_.text_or("input", "");
    case_.is_hidden = node_.flag("hidden", false);
    case_.is_only_for_checks = node_.flag("only_for_checks", false);
    case_.label = case_.is_hidden
                      ? fmt::format("hidden case {}",
                                    std::ranges::count(program_.cases, true, &Case::is_hidden) + 1)
                      : case_.name;
    read_arguments();
    read_speeds();
    read_files();
    read_command();
    if (const Node* memory = node_.find("needs_memory")) {
      case_.needs_memory = static_cast<uint64_t>(
          std::max(Expression(*memory).evaluate_as(models::kBytes, bindings_), 1.0));
    }
    return std::move(case_);
  }

 private:
  static const std::string& text_of(const Node& node) {
    if (node.is_map()) node.fail("YAML reads braces as a map. Put this in quotes.");
    return node.text();
  }

  /// The `later` placeholders get their values when the case is run.
  std::string filled(const Node& node, std::vector<std::string> later = {}) const {
    for (const auto& [name, value] : known_) later.push_back(name);
    for (const std::string& name : plan::placeholders_in(text_of(node))) {
      if (std::ranges::count(later, name) == 0)
        node.fail(fmt::format("{{{}}} has no value here.{}", name,
                              later.empty() ? "" : suggest(name, later)));
    }
    return plan::with_values(node.text(), known_);
  }

  void read_arguments() {
    for (const std::string& name : program_.arguments) {
      const Node& value = node_["arguments"].only(program_.arguments)[name];
      if (!program_.text_arguments.contains(name)) {
        case_.arguments[name] =
            load_range(value.is_map() ? value : value.with_text(filled(value)), bindings_);
      } else if (contains(case_.texts[name] = filled(value), "\n")) {
        value.fail("an argument is one line. Give longer text as `input`.");
      }
    }
    known_.insert(case_.texts.begin(), case_.texts.end());
    for (const Node& entry : node_.entries_of("on_a_card")) {
      if (program_.is_on_host() || !case_.arguments.contains(entry.key()))
        entry.fail(
            fmt::format("`on_a_card` changes only whole-number arguments of a CUDA program, and "
                        "'{}' is none. Remove it.",
                        entry.key()));
      case_.on_a_card[entry.key()] = load_range(entry, bindings_);
    }
  }

  void read_speeds() {
    if (program_.is_on_host() && node_.find("slowed"))
      node_["slowed"].fail("only the virtual GPU can be slowed. Remove this.");
    for (const Node& item : node_.items_of("slowed")) {
      const auto factor = [&](const char* key) {
        return static_cast<double>(count_at(item[key], bindings_));
      };
      case_.speeds.push_back({factor("upload"), factor("compute"), factor("download")});
    }
  }

  std::string name_in_run(const Node& node) const {
    const fs::path name = fs::path(replace_all(filled(node), "\\", "/")).lexically_normal();
    if (name.is_absolute() || *name.begin() == ".." || name == ".")
      node.fail("this must be a name in the program's working folder, such as out/result.txt.");
    return name;
  }

  static std::vector<Node> named_files(const Node& node) {
    return node.is_map() ? node.entries() : node.items();
  }

  /// A list names the files as they are called on disk, and a map gives them other names.
  void add_files(const Node& node, std::vector<plan::CaseFile>& files) const {
    const auto add = [&](const fs::path& name, const fs::path& path) {
      const auto same = std::ranges::find(files, name.string(), &plan::CaseFile::name);
      if (same == files.end()) return files.push_back({name, path});
      if (same->path != path)
        node.fail(fmt::format("two files would be called {}. Name them in a map.", name.string()));
    };
    for (const Node& item : named_files(node)) {
      for (const fs::path& path : paths_matching(item.with_text(filled(item)), folder_)) {
        const fs::path name = node.is_map()
                                  ? fs::path(name_in_run(item.with_text(item.key())))
                                  : (path.has_filename() ? path : path.parent_path()).filename();
        if (!fs::is_directory(path)) add(name, path);
        for (const fs::path& file :
             fs::is_directory(path) ? regular_files(path) : std::vector<fs::path>())
          add(name / file, path / file);
      }
    }
  }

  /// A setting of the program serves each case that has none of its own.
  const Node* setting(const char* key) const {
    return node_.find(key) ? node_.find(key) : program_.place.find(key);
  }

  void read_files() {
    if (const Node* expected = node_.find("expected")) add_files(*expected, case_.expected);
    if (const Node* inputs = node_.find("inputs")) add_files(*inputs, case_.inputs);
    const auto is_expected = [&](const fs::path& path) {
      return std::ranges::any_of(case_.expected, [&](const plan::CaseFile& expected) {
        return fs::exists(path) && fs::equivalent(expected.path, path);
      });
    };
    std::erase_if(case_.inputs,
                  [&](const plan::CaseFile& input) { return is_expected(input.path); });
    for (const Node& item :
         node_.find("inputs") ? named_files(node_["inputs"]) : std::vector<Node>()) {
      if (is_expected(folder_ / filled(item)))
        item.fail("this file is also `expected`, and a run never sees those. Name a copy of it.");
    }
    if (const Node* file = node_.find("input_file")) {
      if (node_.find("input")) file->fail("give either `input` or `input_file`.");
      case_.input_file = {"stdin", paths_matching(file->with_text(filled(*file)), folder_).front()};
      if (fs::is_directory(case_.input_file.path)) file->fail("this is a folder. Name a file.");
    }
    if (!case_.on_a_card.empty() && !case_.expected.empty())
      node_["on_a_card"].fail("`expected` fits only one size. Remove one of the two.");
    for (const Node& item : setting("outputs") ? setting("outputs")->items() : std::vector<Node>())
      case_.outputs.push_back(name_in_run(item));
    for (const plan::CaseFile& file : case_.expected) {
      if (file.name != Case::kStandardOutput && std::ranges::count(case_.outputs, file.name) == 0)
        case_.outputs.push_back(file.name);
    }
  }

  void read_command() {
    const Node* command = setting("command");
    if (!command) return;
    std::vector<std::string> later = program_.arguments;
    later.emplace_back("seed");
    if (command->is_list()) {
      for (const Node& word : command->items()) case_.command.push_back(filled(word, later));
      return;
    }
    for (const std::string& word : split_words(text_of(*command)))
      case_.command.push_back(filled(command->with_text(word), later));
  }

  const Node& node_;
  const Program& program_;
  const Bindings& bindings_;
  /// The case's paths start here.
  fs::path folder_;
  std::map<std::string, std::string> known_;
  Case case_;
};

}  // namespace

const plan::CaseFile* Case::expected_for(const std::string& output) const {
  const auto found = std::ranges::find(expected, output, &plan::CaseFile::name);
  return found == expected.end() ? nullptr : &*found;
}

uint64_t Case::data_bytes() const {
  uint64_t bytes = input_file.path.empty() ? 0 : fs::file_size(input_file.path);
  for (const auto* files : {&inputs, &expected}) {
    for (const plan::CaseFile& file : *files) bytes += fs::file_size(file.path);
  }
  return bytes;
}

bool Case::is_plain() const {
  return standard_input.empty() && input_file.path.empty() && inputs.empty() && outputs.empty() &&
         command.empty();
}

uint64_t Case::own_seed(uint64_t seed) const {
  for (const char c : name) seed = scramble(seed + c);
  return seed;
}

Arguments Case::draw(uint64_t seed, bool is_on_a_card) const {
  seed = own_seed(seed);
  Arguments values;
  for (const auto& [argument, usual] : arguments) {
    const Range& range =
        is_on_a_card && on_a_card.contains(argument) ? on_a_card.at(argument) : usual;
    seed = scramble(seed);
    values[argument] = range.from + seed % ((range.to - range.from) / range.step + 1) * range.step;
  }
  return values;
}

void load_cases(const Assignment& assignment, Program& program) {
  const Node& cases = program.place["cases"];
  for (const Node& item : cases.items()) {
    const Node* each = item.find("each");
    for (const fs::path& match :
         each ? paths_matching(*each, assignment.folder) : std::vector<fs::path>(1)) {
      if (program.cases.size() == kMostCases)
        item.fail(fmt::format("a program has at most {} cases. Leave some out.", kMostCases));
      program.cases.push_back(CaseReader(item, match, assignment, program).read());
    }
  }
  const auto always_runs = [](const Case& test_case) {
    return test_case.needs_memory == 0 && !test_case.is_only_for_checks;
  };
  if (std::ranges::none_of(program.cases, always_runs))
    cases.fail("list at least one case without `needs_memory` or `only_for_checks`.");
}

}  // namespace warpmark::spec
