#include "ptx/function_parser.hpp"

#include <array>
#include <climits>
#include <utility>

#include "ptx/declarations.hpp"

namespace warpmark::ptx {
namespace {

constexpr int kMostNesting = 256;

class FunctionParser {
 public:
  FunctionParser(Lexer& lexer, std::vector<Location>& locations)
      : lexer_(lexer), locations_(locations) {}

  Function parse(bool is_kernel) {
    function_.is_kernel = is_kernel;
    scopes_.emplace_back();
    if (!is_kernel) function_.results = parse_parameters();
    function_.name = lexer_.take();
    function_.parameters = parse_parameters();
    parse_tuning_directives();
    function_.is_defined = !lexer_.accept(";");
    if (function_.is_defined) parse_block();
    return std::move(function_);
  }

 private:
  struct Scope {
    /// Registers are numbered when first used, so that "%r<90000>" costs nothing.
    std::map<std::string, Type, std::less<>> register_types;
    std::map<std::string, Type, std::less<>> register_families;
    std::map<std::string, Operand, std::less<>> names;
    std::map<std::string, size_t, std::less<>> labels;
  };

  std::vector<size_t> parse_parameters() {
    std::vector<size_t> indices;
    if (!lexer_.accept("(")) return indices;
    while (!lexer_.accept(")")) {
      lexer_.expect(".param");
      indices.push_back(declare(parse_variable(lexer_, Space::Param)));
      lexer_.accept(",");
    }
    return indices;
  }

  void parse_tuning_directives() {
    while (lexer_.peek() != "{" && lexer_.peek() != ";") {
      const std::string_view directive = lexer_.take();
      if (directive == ".pragma") lexer_.skip_past(";");
      if (directive != ".maxntid" && directive != ".reqntid") continue;
      function_.max_threads = lexer_.take_count(1 << 16);
      while (lexer_.accept(",")) function_.max_threads *= lexer_.take_count(1 << 16);
    }
  }

  size_t declare(Variable variable) {
    const size_t index = function_.variables.size();
    scopes_.back().names[variable.name] = {.kind = Operand::Variable, .value = index};
    function_.variables.push_back(std::move(variable));
    return index;
  }

  void parse_block() {
    if (scopes_.size() > kMostNesting) lexer_.fail("blocks are nested too deeply");
    lexer_.expect("{");
    scopes_.emplace_back();
    const size_t first = function_.instructions.size();
    while (!lexer_.accept("}")) parse_statement();
    resolve_labels(first);
    scopes_.pop_back();
  }

  void resolve_labels(size_t first_instruction) {
    const auto& labels = scopes_.back().labels;
    for (size_t i = first_instruction; i < function_.instructions.size(); ++i) {
      for (Operand& operand : function_.instructions[i].operands) {
        const auto found = labels.find(operand.name);
        if (operand.kind == Operand::Name && found != labels.end()) {
          operand = {.kind = Operand::Label, .value = found->second};
        }
      }
    }
  }

  void parse_statement() {
    if (lexer_.peek() == "{") return parse_block();
    if (lexer_.accept(";")) return;
    if (lexer_.accept(".loc")) return parse_location();
    if (lexer_.accept(".pragma") || lexer_.accept(".callprototype")) return lexer_.skip_past(";");
    if (lexer_.peek() == ".reg" || lexer_.peek().starts_with(".reg.")) return parse_registers();
    if (const auto space = declared_space(lexer_.peek())) {
      lexer_.take();
      declare(parse_variable(lexer_, *space));
      return lexer_.expect(";");
    }
    if (lexer_.peek().starts_with('.'))
      throw Unsupported(std::string("the directive ").append(lexer_.peek()));
    parse_label_or_instruction();
  }

  void parse_label_or_instruction() {
    Instruction instruction{.location = location_};
    if (lexer_.accept("@")) instruction.guard = parse_atom();
    instruction.opcode = lexer_.take();
    if (lexer_.accept(":")) {
      scopes_.back().labels[instruction.opcode] = function_.instructions.size();
      return;
    }
    while (lexer_.peek().starts_with('.')) instruction.opcode += lexer_.take();
    while (!lexer_.accept(";")) {
      instruction.operands.push_back(parse_operand());
      if (lexer_.peek() != ";") lexer_.expect(",");
    }
    function_.instructions.push_back(std::move(instruction));
  }

  void parse_registers() {
    const std::string_view directive = lexer_.take();
    const std::string_view type_name = directive == ".reg" ? lexer_.take() : directive.substr(4);
    const auto type = parse_type(type_name.substr(1));
    if (!type) throw Unsupported(std::string("a register of type ").append(type_name));
    do {
      const std::string name(lexer_.take());
      const bool is_family = lexer_.accept("<");
      if (is_family) lexer_.skip_past(">");
      (is_family ? scopes_.back().register_families : scopes_.back().register_types)[name] = *type;
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  using Place = std::array<int, 3>;  // file, line, column

  Place parse_place() {
    Place place{};
    for (int& number : place) number = static_cast<int>(lexer_.take_count(INT_MAX));
    return place;
  }

  void parse_location() {
    const Place place = parse_place();
    Location location{place[0], place[1]};
    if (lexer_.accept(",")) {
      lexer_.skip_past("inlined_at");
      const Place caller = parse_place();
      if (!places_.contains(caller)) remember(caller, {caller[0], caller[1]});
      location.caller = places_.at(caller);
    }
    // Line 0 marks code that the compiler moved; the line before it is the better guess.
    if (location.line > 0) location_ = remember(place, location);
  }

  int remember(const Place& place, Location location) {
    locations_.push_back(location);
    return places_[place] = static_cast<int>(locations_.size() - 1);
  }

  Operand parse_operand() {
    if (lexer_.accept("{")) return parse_list("}");
    if (lexer_.accept("(")) return parse_list(")");
    if (lexer_.accept("[")) {
      Operand address{.kind = Operand::Address, .items = {parse_atom()}};
      address.offset = std::exchange(address.items[0].offset, 0);
      lexer_.skip_past("]");  // only textures and surfaces have more, and they are refused by name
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
      list.items.push_back(parse_atom());
      lexer_.accept(",");
    }
    return with_second_result(std::move(list));
  }

  Operand parse_atom() {
    if (lexer_.at_number()) return lexer_.take_number();
    const bool negated = lexer_.accept("!");
    Operand operand = resolve(lexer_.take());
    operand.negated = negated;
    operand.offset = parse_offset(lexer_);
    return operand;
  }

  Operand resolve(std::string_view name) {
    if (name == "_") return {.kind = Operand::Sink};
    if (name == "WARP_SZ") return {.kind = Operand::Integer, .value = 32};
    for (size_t depth = scopes_.size(); depth-- > 0;) {
      Scope* scope = &scopes_[depth];
      if (const auto known = scope->names.find(name); known != scope->names.end())
        return known->second;
      if (const auto type = register_type(*scope, name)) {
        function_.registers.push_back(*type);
        return scope->names[std::string(name)] = {.kind = Operand::Register,
                                                  .value = function_.registers.size() - 1};
      }
    }
    return {.kind = Operand::Name, .name = std::string(name)};
  }

  static std::optional<Type> register_type(const Scope& scope, std::string_view name) {
    if (const auto single = scope.register_types.find(name); single != scope.register_types.end()) {
      return single->second;
    }
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    const auto family = scope.register_families.find(stem);
    if (stem == name || family == scope.register_families.end()) return std::nullopt;
    return family->second;
  }

  Lexer& lexer_;
  std::vector<Location>& locations_;
  Function function_;
  std::vector<Scope> scopes_;
  std::map<Place, int> places_;
  int location_ = -1;
};

}  // namespace

Function parse_function(Lexer& lexer, bool is_kernel, std::vector<Location>& locations) {
  return FunctionParser(lexer, locations).parse(is_kernel);
}

}  // namespace warpmark::ptx
