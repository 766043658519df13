#include <doctest/doctest.h>

#include "course/intake/times.hpp"
#include "downloads.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

TEST_SUITE("roster") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

Download with_roster(const std::string& roster) {
  return Download({{"007/k.cu", ""}, {"008/k.cu", ""}}, true, roster);
}

std::string time_of(const std::string& text) {
  intake::HandIn hand_in;
  if (!intake::read_time(text, hand_in)) return "unread";
  return hand_in.submitted_at ? std::to_string(*hand_in.submitted_at) : hand_in.submitted_local;
}

}  // namespace

TEST_CASE("a roster as people save it") {
  std::string utf16 = "\xFF\xFE";
  for (const char c :
       std::string("id\tname\r\n007\tAda Example\r\n008\tZo\xEB Example\r\n009\tCy Example"))
    utf16 += {c, '\0'};
  const std::string spreadsheet =
      "\uFEFFsep=;\r\nLab 3;\r\n\r\n\"Name\";\"Student ID\"\r\nAda Example;7\r\n;\r\n Zoe\u0308 "
      "Example ;8\r\nCy Example;009";
  for (const std::string& roster : std::vector<std::string>{
           "id,name\n007,Ada Example\n008,Zoë Example\n009,Cy Example\n", spreadsheet,
           "Matrikel-Nr.;Name;Vorname\r007;Example;Ada\r008;Example;Zo\xEB\r009;Example;Cy\r",
           "id,name\n7.0,Ada Example\n8.0,Zoë Example\n009,Cy Example\n```\n",
           "007,Ada Example\n008,Zoë Example\n009,Cy Example\n009,Cy Example\n# three\n", utf16}) {
    CAPTURE(roster);
    const Download download = with_roster(roster);
    CHECK(download.students() == "007=Ada Example; 008=Zoë Example");
    CHECK(download.missing() == "009=Cy Example");
    CHECK(download.remarks().empty());
  }
}

TEST_CASE("a bare list of ids tells who is missing and who is a stranger") {
  const Download download = with_roster("007\n009\n");
  CHECK(download.missing() == "009=");
  CHECK(download.remarks() == "008, of the submission 008, is not on the roster.");
}

TEST_CASE("a roster that cannot be understood is refused with its line") {
  const auto refusal = [](const std::string& roster) -> std::string {
    try {
      return with_roster(roster).missing();
    } catch (const UsageError& error) {
      return error.what();
    }
  };
  CHECK(contains(refusal("id,name\n1,Ada\n1,Bob\n"), "roster.csv:3: the id '1' is also on line 2"));
  CHECK(contains(refusal("numero,nome\n1,Ada\n"), "roster.csv:1: no column is known"));
  CHECK(contains(refusal("id,name\n"), "lists no students"));
  CHECK(contains(refusal(zipped({{"xl/workbook.xml", ""}})), "roster.csv: cannot be read"));
  CHECK(contains(refusal(zipped({{"content.xml", ""}})), "Save the sheet as CSV or .xlsx"));
  CHECK(contains(refusal("\xD0\xCF\x11\xE0"), "is an .xls file"));
}

TEST_CASE("names are matched in any order and spelling, but never between namesakes") {
  const Download download(
      {{"example_jurgen/k.cu", ""},
       {"Baerbel Example/k.cu", ""},
       {"Sam Example/k.cu", ""},
       {"eve/k.cu", ""}},
      true,
      "id,name,email\n1,Jürgen Example,\n2,\"Example, Bärbel\",\n3,Sam Example,\n4,Sam Example,\n"
      "5,Eve Example,Eve@example.edu\n");
  CHECK(download.missing() == "3=Sam Example; 4=Sam Example");
  CHECK(download["example_jurgen"].members.at(0).id == "1");
  CHECK(download["eve"].name == "Eve Example");
}

TEST_CASE("a platform's number is not mistaken for a roster's") {
  const Download download({{"Ada Example_2_assignsubmission_file/k.cu", ""}}, true,
                          "id,name\n1,Ada Example\n2,Bob Example\n");
  CHECK(download.missing() == "2=Bob Example");
}

TEST_CASE("a folder that is named for a team is all its members'") {
  const Download download({{"red/k.cu", ""}, {"3/k.cu", ""}}, true,
                          "id,name,team\n1,Ada Example,Red\n2,Bob Example,Red\n3,Cy Example,Blue\n"
                          "4,Dee Example,Blue\n");
  CHECK(download["red"].members.size() == 2);
  CHECK(download.missing() == "4=Dee Example");
}

TEST_CASE("times") {
  CHECK(time_of("2026-03-01T09:15:00.5Z") == "1772356500");
  CHECK(time_of("2026-03-01 03:15:00 -0600") == "1772356500");
  CHECK(time_of("2026-03-01 14:45+05:30") == "1772356500");
  CHECK(time_of("Monday, 2 March 2026, 12:05 AM") == "2026-03-02 00:05");
  CHECK(time_of("Monday, March 2, 2026, 9:15 PM") == "2026-03-02 21:15");
  CHECK(time_of("Montag, 2. März 2026, 09:15") == "2026-03-02 09:15");
  CHECK(time_of("02.03.2026 9:15") == "2026-03-02 09:15");
  CHECK(time_of("2026/03/02 9:15") == "2026-03-02 09:15");
  for (const char* unclear :
       {"02/03/2026 09:15", "2026-03-01 23:59 CST", "2026-02-30 10:00", "2026-03-01"})
    CHECK(time_of(unclear) == "unread");
}

}  // TEST_SUITE("roster")
