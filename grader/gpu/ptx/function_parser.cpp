#include "gpu/ptx/function_parser.hpp"

#include <array>
#include <climits>
#include <utility>

#include "gpu/ptx/constants.hpp"
#include "gpu/ptx/declarations.hpp"
#include "gpu/ptx/jump_tables.hpp"
#include "gpu/ptx/scopes.hpp"
#include "support/text.hpp"

namespace warpmark::ptx {
namespace {

constexpr size_t kMostNesting = 32;
constexpr int kMostInlining = 128;
constexpr size_t kMostOpcodeBytes = 256;
constexpr size_t kMostOperands = 16;
constexpr size_t kMostListItems = 512;
/// A refused function is charged extra, because unwinding its exception is slow.
constexpr uint64_t kCostOfRefusal = 4096;
constexpr uint64_t kCostOfTarget = 2 * sizeof(Instruction) + 4 * sizeof(Operand);

uint64_t bytes_of(const Operand& operand) {
  uint64_t bytes = sizeof operand + operand.name.size();
  for (const Operand& item : operand.items) bytes += bytes_of(item);
  return bytes;
}

class FunctionParser {
 public:
  FunctionParser(Lexer& lexer, std::vector<Location>& locations, MemoryBudget& budget)
      : lexer_(lexer), locations_(locations), budget_(budget), scopes_(function_, budget) {}

  Function parse(bool is_kernel) {
    function_.is_kernel = is_kernel;
    scopes_.open();
    if (!is_kernel) function_.results = parse_parameters();
    function_.name = lexer_.take();
    function_.parameters = parse_parameters();
    parse_tuning_directives();
    function_.is_defined = !lexer_.accept(";");
    if (function_.is_defined) parse_body();
    budget_.spend(sizeof function_ + function_.name.size() + function_.unsupported.size());
    return std::move(function_);
  }

 private:
  std::vector<size_t> parse_parameters() {
    std::vector<size_t> indices;
    if (!lexer_.accept("(")) return indices;
    while (!lexer_.accept(")")) {
      lexer_.expect(".param");
      indices.push_back(parse_variable_in(Space::Param));
      lexer_.accept(",");
    }
    return indices;
  }

  size_t parse_variable_in(Space space) {
    return scopes_.declare_variable(parse_variable(lexer_, space, budget_));
  }

  void parse_tuning_directives() {
    while (lexer_.peek() != "{" && lexer_.peek() != ";") {
      const std::string_view directive = lexer_.take();
      if (directive == ".pragma") lexer_.skip_past(";");
      if (directive == ".reqnctapercluster") parse_cluster();
      if (directive != ".maxntid" && directive != ".reqntid") continue;
      function_.max_threads = lexer_.take_count(1 << 16);
      while (lexer_.accept(",")) function_.max_threads *= lexer_.take_count(1 << 16);
    }
  }

  void parse_cluster() {
    function_.cluster = {1, 1, 1};
    for (uint32_t& size : function_.cluster) {
      size = static_cast<uint32_t>(lexer_.take_count(1 << 16));
      if (!lexer_.accept(",")) return;
    }
  }

  void parse_body() {
    const Lexer start = lexer_;
    try {
      parse_block();
    } catch (const Unsupported& problem) {
      function_.unsupported = problem.what();
      function_.instructions = {};
      budget_.spend(kCostOfRefusal);  // throws again if the budget was the problem
      lexer_ = start;
      lexer_.skip_block();
    }
  }

  void parse_block() {
    if (scopes_.depth() > kMostNesting) lexer_.fail("blocks are nested too deeply");
    lexer_.expect("{");
    scopes_.open();
    while (!lexer_.accept("}")) parse_statement();
    scopes_.close();
  }

  void parse_statement() {
    if (lexer_.peek() == "{") return parse_block();
    if (lexer_.accept(";")) return;
    if (!lexer_.peek().starts_with('.')) return parse_label_or_instruction();
    const std::string_view directive = lexer_.take();
    if (directive == ".loc") return parse_location();
    if (directive == ".pragma") {
      stays_rolled_ = lexer_.peek() == "\"nounroll\"";
      return lexer_.skip_past(";");
    }
    if (directive == ".reg") return parse_registers(lexer_.take());
    if (directive.starts_with(".reg.")) return parse_registers(directive.substr(4));
    const auto space = declared_space(directive);
    if (!space || space == Space::Global || space == Space::Const)
      throw Unsupported("the directive " + printable(directive, 80) + " in a function");
    parse_variable_in(*space);
    lexer_.expect(";");
  }

  void parse_label_or_instruction() {
    Instruction instruction{.location = location_};
    if (lexer_.accept("@")) instruction.guard = parse_atom();
    const std::string_view word = lexer_.take();
    if (lexer_.accept(":")) return parse_labelled(word);
    instruction.opcode = word;
    while (lexer_.peek().starts_with('.') && instruction.opcode.size() <= kMostOpcodeBytes)
      instruction.opcode += lexer_.take();
    if (instruction.opcode.size() > kMostOpcodeBytes) lexer_.fail("an opcode is too long");
    const bool is_call = word.starts_with("call");
    while (!lexer_.accept(";")) {
      if (instruction.operands.size() == kMostOperands) lexer_.fail("too many operands");
      instruction.operands.push_back(is_call && lexer_.accept("(") ? parse_list(")")
                                                                   : parse_operand());
      if (lexer_.peek() != ";") lexer_.expect(",");
    }
    if (instruction.opcode.starts_with("brx.idx")) return append_indexed_branch(instruction);
    append(std::move(instruction));
  }

  void parse_labelled(std::string_view label) {
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) lexer_.skip_past(";");
    if (!lexer_.accept(".branchtargets")) return scopes_.declare_label(label);
    Scopes::Targets targets;
    do {
      budget_.spend(kCostOfTarget + targets.emplace_back(lexer_.take()).size());
    } while (lexer_.accept(","));
    lexer_.expect(";");
    scopes_.declare_jump_table(label, std::move(targets));
  }

  void append(Instruction instruction) {
    uint64_t bytes = sizeof instruction + instruction.opcode.size();
    if (instruction.guard) bytes += instruction.guard->name.size();
    for (const Operand& operand : instruction.operands) bytes += bytes_of(operand);
    budget_.spend(bytes);
    instruction.stays_rolled = std::exchange(stays_rolled_, false);
    function_.instructions.push_back(std::move(instruction));
  }

  void append_indexed_branch(const Instruction& branch) {
    const bool has_index =
        branch.operands.size() == 2 && branch.operands[0].kind == Operand::Register;
    const Scopes::Targets* targets =
        has_index ? scopes_.jump_table(branch.operands[1].name) : nullptr;
    if (!targets) lexer_.fail("an indexed branch needs a register and a table");
    const Operand flag = scopes_.new_register({Type::Predicate, 1});
    for (Instruction& step :
         lower_indexed_branch(branch, *targets, flag, function_.instructions.size()))
      append(std::move(step));
  }

  void parse_registers(std::string_view type_name) {
    const auto type = parse_type(type_name.substr(1));
    if (!type || type->bytes > 8)
      throw Unsupported("a register of type " + printable(type_name, 80));
    do {
      const std::string_view name = lexer_.take();
      if (lexer_.accept("<")) {
        scopes_.declare_registers(name, lexer_.take_count(UINT32_MAX), *type);
        lexer_.expect(">");
      } else {
        scopes_.declare_register(name, *type);
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  using Place = std::array<int, 3>;  // file, line, column
  struct Known {
    int index = 0;
    int depth = 0;
  };

  Place parse_place() {
    Place place{};
    for (int& number : place) number = static_cast<int>(lexer_.take_count(INT_MAX));
    return place;
  }

  void parse_location() {
    const Place place = parse_place();
    Location location{place[0], place[1]};
    int depth = 0;
    if (lexer_.accept(",")) {
      lexer_.skip_past("inlined_at");
      const Place outer = parse_place();
      if (!places_.contains(outer)) remember(outer, {outer[0], outer[1]}, 0);
      const Known caller = places_.at(outer);
      // At the depth limit a location replaces its caller, so that inlining chains stay short.
      const bool too_deep = caller.depth == kMostInlining;
      location.caller = too_deep ? locations_[caller.index].caller : caller.index;
      depth = too_deep ? caller.depth : caller.depth + 1;
    }
    // Line 0 marks code that the compiler moved; the previous line is the better guess.
    if (location.line > 0) location_ = remember(place, location, depth);
  }

  int remember(const Place& place, Location location, int depth) {
    if (!places_.contains(place)) budget_.spend_on_entry("");
    budget_.spend(sizeof location);
    const auto index = static_cast<int>(locations_.size());
    locations_.push_back(location);
    places_[place] = {index, depth};
    return index;
  }

  Operand parse_operand() {
    if (lexer_.accept("{")) return parse_list("}");
    if (lexer_.accept("[")) {
      Operand address{.kind = Operand::Address, .items = {parse_atom()}};
      address.offset = std::exchange(address.items[0].offset, 0);
      if (lexer_.accept(","))
        address.items.push_back(lexer_.accept("{") ? parse_list("}") : parse_atom());
      lexer_.expect("]");
      return address;
    }
    return with_second_result(parse_atom());
  }

  Operand with_second_result(Operand first) {
    if (!lexer_.accept("|")) return first;
    return {.kind = Operand::List, .items = {std::move(first), parse_atom()}};
  }

  Operand parse_list(std::string_view closer) {
    Operand list{.kind = Operand::List};
    while (!lexer_.accept(closer)) {
      if (list.items.size() == kMostListItems) lexer_.fail("a list is too long");
      list.items.push_back(parse_atom());
      lexer_.accept(",");
    }
    return with_second_result(std::move(list));
  }

  Operand parse_atom() {
    if (at_constant(lexer_)) return parse_constant(lexer_);
    const bool negated = lexer_.accept("!");
    Operand operand = resolve(lexer_.take());
    operand.negated = negated;
    operand.offset = parse_offset(lexer_);
    return operand;
  }

  Operand resolve(std::string_view name) {
    if (name == "_") return {.kind = Operand::Sink};
    if (name == "WARP_SZ") return {.kind = Operand::Integer, .value = 32};
    return scopes_.resolve(name);
  }

  Lexer& lexer_;
  std::vector<Location>& locations_;
  MemoryBudget& budget_;
  Function function_;
  Scopes scopes_;
  std::map<Place, Known> places_;
  int location_ = -1;
  bool stays_rolled_ = false;
};

}  // namespace

Function parse_function(Lexer& lexer, bool is_kernel, std::vector<Location>& locations,
                        MemoryBudget& budget) {
  return FunctionParser(lexer, locations, budget).parse(is_kernel);
}

}  // namespace warpmark::ptx
