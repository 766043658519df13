#include "marking/spec/format.hpp"

namespace warpmark::spec {
namespace {

using enum Shape::Form;

Shape value() { return either(Expression, list_of(list_of(Expression))); }

Shape question() {
  const Shape range =
      map_of({{"from", Expression, "The lowest value that is accepted.", kRequired},
              {"to", Expression, "The highest value that is accepted.", kRequired}});
  const Shape rounding = map_of(
      {{"step", Expression, "The smallest granularity to round up to, such as 32.", kRequired},
       {"most", Expression,
        "The largest granularity. Every multiple of `step` up to it is accepted.", kRequired}});
  return map_of({
      {"id", Text, "The question's path in the answers file, such as 1a or 1a.single.", kRequired},
      {"title", Text, "A short statement of what the question asks for.", kRequired},
      {"credits", Number, "The credits for a right answer.", kRequired},
      {"kind", one_of({"quantity", "choice", "sequence", "table"}),
       "The type of the answer; quantity by default."},
      {"key", either(Text, value()),
       "The right answer: an expression, a list, or an option's label.", kSecret},
      {"key_of", value(),
       "For a choice, in place of `key`: computes the right option's number, counted from 1.",
       kSecret},
      {"hint", Text, "The hint that is shown with a wrong answer.", kSecret},
      {"unit", Text,
       "The answer's unit, such as ms or GB/s. Students may use any unit of the same dimension."},
      {"whole", Flag,
       "Whether the answer is a count, so that 40,000 is not read as a fraction; false by "
       "default."},
      {"exact", Flag,
       "Whether to accept only the exact value, without tolerance or rounding; false by default."},
      {"also", list_of(either(Expression, range)),
       "Other values, or ranges of values, that are accepted.", kSecret},
      {"rounded_up", rounding,
       "Also accepts the key rounded up to a multiple, such as of the warp size.", kSecret},
      {"options", named(Text), "The options of a choice, each as a label and its text."},
      {"several", Flag,
       "Whether a choice allows any number of options; true by default if the key is a list."},
      {"any_order", Flag, "Whether a sequence's entries may be in any order; false by default."},
      {"binary", Expression, "Makes the entries binary labels with this many bits."},
      {"rows", list_of(Text), "The names of a table's rows, or of a sequence's entries."},
      {"columns", list_of(Text), "The names of a table's columns."},
      {"length", Expression,
       "The number of entries in a sequence or a table's row, as told to students; by default the "
       "number of their names."},
      {"height", Expression,
       "The number of a table's rows, as told to students; by default the number of names in "
       "`rows`."},
      {"next_row", value(),
       "Computes a row from `previous`, `above` and `row`, so that a row which follows from the "
       "student's own earlier ones earns credit.",
       kSecret},
      {"withheld", Flag, "Marks a question whose key was removed. `release` writes it."},
      {"follows", Expression, "Computes a withheld question's answer from earlier answers."},
  });
}

Shape assumption() {
  return map_of(
      {{"id", Text,
        "The assumption's path in the answers file. Expressions use the name after the last dot.",
        kRequired},
       {"unit", Text, "The unit of the readings."},
       {"readings", list_of(Expression),
        "The values that a student may assume. The first is the default.", kRequired}});
}

Shape mistake() {
  return map_of({{"code", Text, "The code of the finding that reports the mistake.", kRequired},
                 {"says", Text, "The message that the student reads.", kRequired},
                 {"gives", named(Anything),
                  "The wrong answer that the mistake leads to, by question id. `key` stands for "
                  "the right answer."},
                 {"anywhere", list_of(Expression),
                  "Wrong values that show the mistake in any one quantity question."}});
}

Shape table() {
  const Shape column = map_of({
      {"name", Text, "The column's heading in the file, and its name in expressions.", kRequired},
      {"label", Text, "The column's label in plots.", kRequired},
      {"unit", Text, "The column's unit, which is assumed if the file states none."},
      {"also_called", list_of(Text), "Other headings that are accepted for the column."},
      {"section", one_of({"upload", "compute", "download"}),
       "The section of the program whose bandwidth `sweep` writes in the column."},
      {"limit", Expression, "The machine's limit for the column, which plots draw beside the data.",
       kSecret},
      {"limit_label", Text, "The label of `limit` in plots.", kSecret},
      {"logarithmic", Flag,
       "Whether plots have logarithmic axes; false by default. It is read only under `x`."},
  });
  const Shape sweep = map_of(
      {{"part", Text, "The id of the part whose program is run.", kRequired},
       {"arguments", named(Expression), "The values of the program's arguments other than x.",
        kRequired},
       {"values", list_of(Expression), "The values of x at which the program is run.", kRequired}});
  return map_of({{"file", Text, "The CSV file's name.", kRequired},
                 {"title", Text, "The title of the table's plot.", kRequired},
                 {"x", column, "The column that is varied, on the x axis.", kRequired},
                 {"columns", list_of(column), "The columns that are measured.", kRequired},
                 {"sweep", sweep, "The runs from which `warpmark sweep` makes the data."}});
}

Shape variant() {
  return map_of(
      {{"default", value(), "The value that is used without --student.", kRequired},
       {"from", Expression, "The lowest value that can be drawn."},
       {"to", Expression, "The highest value that can be drawn."},
       {"step", Expression,
        "The distance between values; 1 by default, and required if they have a unit."},
       {"one_of", list_of(value()), "The values to draw from, in place of `from` and `to`."},
       {"count", Expression,
        "Draws a list of this many values, at most 64, in place of one value."},
       {"distinct", Flag, "Whether the values in the list must all differ; false by default."}});
}

}  // namespace

const Shape& part_shape() {
  static const Shape shape = map_of({
      {"id", Text, "The part's id, as used by --part and in reports.", kRequired},
      {"title", Text, "The part's title in reports.", kRequired},
      {"credits", Number,
       "The part's total credits. A program gets what the questions and checks leave.", kRequired},
      {"questions", list_of(question()), "The questions that students answer in the answers file."},
      {"assumptions", list_of(assumption()),
       "Values that the questions leave open, and that a student may choose.", kSecret},
      {"mistakes", list_of(mistake()), "Common mistakes that feedback recognises and names.",
       kSecret},
      {"table", table(), "A CSV file of measurements that students hand in."},
      {"program", program_shape(), "The program that is built and run."},
      {"checks", list_of(Check), "The checks that judge the program, the table or other files."},
  });
  return shape;
}

const Shape& assignment_shape() {
  static const Shape shape = map_of({
      {"format", Number, "The version of the file format, which must be 1.", kRequired},
      {"name", Text, "The assignment's short name, as used in commands and reports.", kRequired},
      {"title", Text, "The assignment's title in reports.", kRequired},
      {"answers", Text, "The answers file's name; answers.yaml by default."},
      {"tolerance", Expression, "The relative error that an answer may have; 1 % by default."},
      {"least_digits", Expression,
       "The fewest significant digits to which a right answer may be rounded; 3 by default."},
      {"simulated_data_counts", Flag,
       "Whether data from the virtual GPU earns credits; true by default."},
      {"machines", named(Text),
       "The machine files to load, each under a name, such as `card: a40`."},
      {"variants", named(variant()), "Constants that differ from student to student."},
      {"constants", named(value()), "Named values that expressions and handouts can use."},
      {"parts", list_of(either(Text, part_shape())),
       "The parts in order, each written in place or as the name of its file.", kRequired},
      {"self_check", Flag,
       "Marks an assignment without keys, which gives no marks. `release` writes it."},
      {"variant", Text,
       "The tag of the variant whose values became the constants. `release` writes it."},
  });
  return shape;
}

}  // namespace warpmark::spec
