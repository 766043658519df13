#include <climits>

#include "ptx/declarations.hpp"
#include "ptx/function_parser.hpp"
#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace warpmark::ptx {
namespace {

void parse_file(Lexer& lexer, Module& module) {
  const auto number = static_cast<int>(lexer.take_count(INT_MAX));
  const std::string_view quoted = lexer.take();
  if (quoted.size() < 2) lexer.fail("expected a file name");
  module.files[number] = quoted.substr(1, quoted.size() - 2);
  while (lexer.accept(",")) lexer.take();
}

void parse_definition(Lexer& lexer, Module& module) {
  const bool is_extern = lexer.accept(".extern");
  while (lexer.accept(".visible") || lexer.accept(".weak") || lexer.accept(".common")) {
  }
  const std::string_view directive = lexer.take();
  if (directive == ".entry" || directive == ".func") {
    module.functions.push_back(parse_function(lexer, directive == ".entry", module.locations));
  } else if (const auto space = declared_space(directive)) {
    module.variables.push_back(parse_variable(lexer, *space));
    module.variables.back().is_extern = is_extern;
    lexer.expect(";");
  } else {
    throw Unsupported(std::string("the directive ").append(directive));
  }
}

}  // namespace

Module parse(std::string_view text) {
  Lexer lexer(text);
  Module module;
  while (!lexer.at_end()) {
    if (lexer.accept(".version") || lexer.accept(".target")) {
      do {
        lexer.take();
      } while (lexer.accept(","));
    } else if (lexer.accept(".address_size")) {
      lexer.expect("64");
    } else if (lexer.accept(".file")) {
      parse_file(lexer, module);
    } else if (lexer.accept(".section")) {
      lexer.skip_past("}");
    } else if (lexer.accept(".pragma")) {
      lexer.skip_past(";");
    } else {
      parse_definition(lexer, module);
    }
  }
  return module;
}

}  // namespace warpmark::ptx
