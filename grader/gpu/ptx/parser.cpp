#include <climits>

#include <charconv>

#include "gpu/ptx/declarations.hpp"
#include "gpu/ptx/function_parser.hpp"
#include "gpu/ptx/lexer.hpp"
#include "gpu/ptx/module.hpp"
#include "support/text.hpp"

namespace warpmark::ptx {
namespace {

void parse_file(Lexer& lexer, Module& module, MemoryBudget& budget) {
  const auto number = static_cast<int>(lexer.take_count(INT_MAX));
  const std::string_view quoted = lexer.take();
  if (quoted.size() < 2 || quoted.size() > PATH_MAX) lexer.fail("expected a file name");
  budget.spend_on_entry(quoted);
  module.files[number] = quoted.substr(1, quoted.size() - 2);
  while (lexer.accept(",")) lexer.take();
}

void parse_alias(Lexer& lexer, Module& module, MemoryBudget& budget) {
  const std::string alias(lexer.take());
  lexer.expect(",");
  budget.spend_on_entry(alias);
  budget.spend_on_entry(module.aliases[alias] = lexer.take());
  lexer.expect(";");
}

void parse_definition(Lexer& lexer, Module& module, MemoryBudget& budget) {
  const bool is_extern = lexer.accept(".extern");
  while (lexer.accept(".visible") || lexer.accept(".weak") || lexer.accept(".common")) {
  }
  const std::string_view directive = lexer.take();
  if (directive == ".entry" || directive == ".func") {
    module.functions.push_back(
        parse_function(lexer, directive == ".entry", module.locations, budget));
  } else if (const auto space = declared_space(directive)) {
    module.variables.push_back(parse_variable(lexer, *space, budget));
    module.variables.back().is_extern = is_extern;
    lexer.expect(";");
  } else {
    throw Unsupported("the directive " + printable(directive, 80));
  }
}

}  // namespace

Module parse(std::string_view text, MemoryBudget& budget) {
  Lexer lexer(text);
  Module module;
  budget.spend(sizeof module);
  while (!lexer.at_end()) {
    if (lexer.accept(".version") || lexer.accept(".target")) {
      do {
        if (const std::string_view word = lexer.take(); word.starts_with("sm_"))
          std::from_chars(word.data() + 3, word.data() + word.size(), module.architecture);
      } while (lexer.accept(","));
    } else if (lexer.accept(".address_size")) {
      lexer.expect("64");
    } else if (lexer.accept(".file")) {
      parse_file(lexer, module, budget);
    } else if (lexer.accept(".alias")) {
      parse_alias(lexer, module, budget);
    } else if (lexer.accept(".section")) {
      lexer.skip_past("}");
    } else if (lexer.accept(".pragma")) {
      lexer.skip_past(";");
    } else {
      parse_definition(lexer, module, budget);
    }
  }
  return module;
}

}  // namespace warpmark::ptx
