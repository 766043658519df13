#include "submission/formats/workbook.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "archives.hpp"
#include "submission/formats/archive.hpp"
#include "submission/formats/cell_formats.hpp"

TEST_SUITE("workbook") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

/// The first tab has `rows`, the second is hidden, and the third lies first in the archive.
std::string workbook_with(const std::string& rows, const std::string& settings = "") {
  const auto sheet = [](const std::string& data) {
    return "<x:worksheet><x:sheetData>" + data + "</x:sheetData></x:worksheet>";
  };
  return zipped(
      {{"xl/workbook.xml",
        fmt::format(R"(<workbook>{}<sheets><sheet r:id="b"/><sheet state="hidden" r:id="c"/>)"
                    R"(<sheet r:id="a"/></sheets></workbook>)",
                    settings)},
       {"xl/_rels/workbook.xml.rels", R"(<Relationships>
          <Relationship Id="a" Type="x/worksheet" Target="/xl/worksheets/a.xml"/>
          <Relationship Id="b" Type="x/worksheet" Target="worksheets/b.xml"/>
          <Relationship Id="c" Type="x/worksheet" Target="worksheets/c.xml"/>
          <Relationship Id="d" Type="x/styles" Target="styles.xml"/>
          <Relationship Id="e" Type="x/sharedStrings" Target="sharedStrings.xml"/>
        </Relationships>)"},
       {"xl/styles.xml", R"(<styleSheet>
          <numFmts><numFmt numFmtId="164" formatCode="dd\.mm\.yy"/></numFmts>
          <cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="164"/></cellXfs>
        </styleSheet>)"},
       {"xl/sharedStrings.xml", R"(<sst><si><t>Example, "Zoë"</t></si>
          <si><r><rPr><b/></rPr><t>R&amp;D</t></r><r><t> </t></r><r><t>2</t></r>
              <rPh><t>guide</t></rPh></si></sst>)"},
       {"xl/worksheets/a.xml", sheet("<row><c><v>3</v></c></row>")},
       {"xl/worksheets/b.xml", sheet(rows)},
       {"xl/worksheets/c.xml", sheet("<row><c><v>2</v></c></row>")}});
}

std::string first_sheet(const std::string& rows, const std::string& settings = "") {
  return submission::workbook_sheets(workbook_with(rows, settings)).at(0);
}

}  // namespace

TEST_CASE("a workbook is told by its bytes, and gives its visible sheets in order") {
  const std::string bytes = workbook_with("<row><c><v>1</v></c></row>");
  CHECK(submission::is_workbook(bytes));
  CHECK(submission::workbook_sheets(bytes) == std::vector<std::string>{"1\n", "3\n"});
  CHECK_FALSE(submission::is_workbook("id,name\n"));
  CHECK_FALSE(submission::is_workbook(zipped({{"word/document.xml", ""}, {"a.xlsx", bytes}})));
}

TEST_CASE("cells of every kind keep their places") {
  CHECK(first_sheet(R"(<row r="1"><c r="A1" t="s"><v>0</v></c><c r="C1" t="s"><v>1</v></c></row>
      <row r="3"><c r="B3" t="inlineStr"><is><t>007</t></is></c><c t="b"><v>1</v></c></row>
      <row><c><f>0.1+0.2</f><v>0.30000000000000004</v></c><c><v>1.23456789012E11</v></c>
           <c t="str"><f>A1</f><v>text</v></c></row>
      <row><c><f>A4*2</f><v/></c><c t="e"><v>#DIV/0!</v></c><c r="XFD5" s="1"/></row>
      <row r="1048576"><c s="1"/></row>)") ==
        "\"Example, \"\"Zoë\"\"\",,R&D 2\n,,\n,007,TRUE\n0.3,123456789012,text\n=A4*2,#DIV/0!,\n");
}

TEST_CASE("dates and times come out in ISO's order, with all that the format hides") {
  const std::string row = R"(<row><c s="1"><v>46083.385416666664</v></c><c s="2"><v>46083</v></c>
      <c s="2"><v>46083.999988425923</v></c><c s="1"><v>46083</v></c></row>)";
  CHECK(first_sheet(row) == "2026-03-02 09:15,2026-03-02,2026-03-02 23:59:59,2026-03-02 00:00\n");
  CHECK(first_sheet(row, R"(<workbookPr date1904="1"/>)").starts_with("2030-03-03 09:15,"));
  CHECK(submission::cell_text(1.5, "[h]:mm", false) == "36:00");
  CHECK(submission::cell_text(0.07, "0.0%", false) == "7%");
  CHECK(submission::cell_text(7, "000", false) == "007");
  CHECK(submission::cell_text(38.8535, R"([Red]0.0 "GB/s")", false) == "38.8535");
  CHECK(submission::cell_text(12.5, "General", false) == "12.5");
}

TEST_CASE("a workbook that is broken or past a limit is refused") {
  CHECK_THROWS_AS(first_sheet("<row>"), submission::Damaged);
  CHECK_THROWS_AS(first_sheet(R"(<row><c t="s"><v>2</v></c></row>)"), submission::Damaged);
  CHECK_THROWS_AS(submission::workbook_sheets(zipped({{"xl/workbook.xml", ""}})),
                  submission::Damaged);
  CHECK_THROWS_WITH(first_sheet(R"(<row r="1000000"><c r="XFD1000000"><v>1</v></c></row>)"),
                    "it has more than 2 million cells");
  CHECK_THROWS_WITH(first_sheet(std::string(33 << 20, ' ')), "it holds more than 32 MiB of XML");
}

}  // TEST_SUITE("workbook")
