#include "marking/spec/format.hpp"

namespace warpmark::spec {
namespace {

using enum Shape::Form;

/// An expression, or a list or a table of them.
Shape value() { return either(Expression, list_of(list_of(Expression))); }

Shape question() {
  const Shape range = map_of({{"from", Expression, "The least right value.", kRequired},
                              {"to", Expression, "The greatest right value.", kRequired}});
  const Shape rounding = map_of({{"step", Expression, "The least multiple, such as 32.", kRequired},
                                 {"most", Expression, "The greatest multiple.", kRequired}});
  return map_of({
      {"id", Text, "Its path in the answers file, such as 1a or 1a.single.", kRequired},
      {"title", Text, "What is asked for.", kRequired},
      {"credits", Number, "What it is worth.", kRequired},
      {"kind", one_of({"quantity", "choice", "sequence", "table"}), "By default a quantity."},
      {"key", either(Text, value()),
       "The right answer: an expression, a list, or an option's label.", kSecret},
      {"key_of", value(), "For a choice: gives the right option's number, from 1.", kSecret},
      {"hint", Text, "Shown with a wrong answer.", kSecret},
      {"unit", Text, "Such as ms or GB/s. Answers may use any unit of this dimension."},
      {"whole", Flag, "A count is asked for."},
      {"exact", Flag, "Neither the tolerance nor rounding applies."},
      {"also", list_of(either(Expression, range)), "Other right values, or ranges.", kSecret},
      {"rounded_up", rounding, "The key rounded up to a multiple is right too.", kSecret},
      {"options", named(Text), "For a choice: each label with its text."},
      {"several", Flag, "Any number of options may be ticked."},
      {"any_order", Flag, "The sequence is a set."},
      {"binary", Expression, "The entries are labels of so many bits."},
      {"rows", list_of(Text), "The names of a table's rows, or of a sequence's entries."},
      {"columns", list_of(Text), "The names of a table's columns."},
      {"length", Expression, "The entries of a sequence or a row, if students are told."},
      {"height", Expression, "The rows of a table, if students are told."},
      {"next_row", value(), "A row in terms of `previous`, `above` and `row`, for follow-through.",
       kSecret},
      {"withheld", Flag, "`release` writes this in place of the key."},
      {"follows", Expression, "For a withheld key: how it follows from earlier answers."},
  });
}

Shape assumption() {
  return map_of(
      {{"id", Text, "Its path in the answers file. Expressions use its last word.", kRequired},
       {"unit", Text, "Of the readings."},
       {"readings", list_of(Expression), "The values it may have, the default first.", kRequired}});
}

Shape mistake() {
  return map_of(
      {{"code", Text, "The finding's name.", kRequired},
       {"says", Text, "What the student is told.", kRequired},
       {"gives", named(Anything), "By question: the answer it leads to. `key` is the right one."},
       {"anywhere", list_of(Expression), "Values that show it in any one question."}});
}

Shape table() {
  const Shape column = map_of({
      {"name", Text, "Its heading, and its name in expressions.", kRequired},
      {"label", Text, "For plots.", kRequired},
      {"unit", Text, "Where the file states none."},
      {"also_called", list_of(Text), "Other headings."},
      {"section", one_of({"upload", "compute", "download"}), "What `sweep` measures for it."},
      {"limit", Expression, "The machine's limit, drawn beside the data.", kSecret},
      {"limit_label", Text, "The name of that limit.", kSecret},
      {"logarithmic", Flag, "For x: how it is plotted."},
  });
  const Shape sweep =
      map_of({{"part", Text, "The part with the program.", kRequired},
              {"arguments", named(Expression), "Those that stay the same.", kRequired},
              {"values", list_of(Expression), "Those of x.", kRequired}});
  return map_of({{"file", Text, "The CSV file's name.", kRequired},
                 {"title", Text, "For plots.", kRequired},
                 {"x", column, "What is varied.", kRequired},
                 {"columns", list_of(column), "What is measured.", kRequired},
                 {"sweep", sweep, "How `warpmark sweep` makes the data."}});
}

Shape variant() {
  return map_of({{"default", value(), "The value without --student.", kRequired},
                 {"from", Expression, "The least value."},
                 {"to", Expression, "The greatest value."},
                 {"step", Expression, "Between two values."},
                 {"one_of", list_of(value()), "The values, in place of a range."},
                 {"count", Expression, "Makes it a list of so many values."},
                 {"distinct", Flag, "No value comes twice in the list."}});
}

}  // namespace

const Shape& part_shape() {
  static const Shape shape = map_of({
      {"id", Text, "For --part, and in reports.", kRequired},
      {"title", Text, "What it is about.", kRequired},
      {"credits", Number, "Those of its questions and checks; a program has the rest.", kRequired},
      {"questions", list_of(question()), "What is answered in the answers file."},
      {"assumptions", list_of(assumption()), "What a question leaves open.", kSecret},
      {"mistakes", list_of(mistake()), "Usual mistakes, which feedback then names.", kSecret},
      {"table", table(), "A CSV file of measurements."},
      {"program", program_shape(), "What is built and run."},
      {"checks", list_of(Check), "What judges the program, the table or other files."},
  });
  return shape;
}

const Shape& assignment_shape() {
  static const Shape shape = map_of({
      {"format", Number, "Write 1.", kRequired},
      {"name", Text, "A short name, for commands and reports.", kRequired},
      {"title", Text, "What it is about.", kRequired},
      {"answers", Text, "The answers file's name; answers.yaml by default."},
      {"tolerance", Expression, "A value is right within this share; 1 % by default."},
      {"least_digits", Expression, "Or rounded to at least so many digits; 3 by default."},
      {"simulated_data_counts", Flag,
       "Whether data from the virtual GPU earns credits; true by default."},
      {"machines", named(Text), "Names for machine files, such as `card: a40`."},
      {"variants", named(variant()), "Constants that differ from student to student."},
      {"constants", named(value()), "Names for expressions."},
      {"parts", list_of(either(Text, part_shape())), "In order: each a part, or its file.",
       kRequired},
      {"self_check", Flag, "`release` writes this where it has left the keys out."},
      {"variant", Text, "`release` writes this: whose values the constants are."},
  });
  return shape;
}

}  // namespace warpmark::spec
