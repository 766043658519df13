#include <doctest/doctest.h>
#include <fmt/format.h>

#include "course/grading/deadlines.hpp"
#include "course/intake/hand_in_fields.hpp"
#include "course/intake/roster.hpp"
#include "course/intake/times.hpp"
#include "downloads.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

TEST_SUITE("roster_times") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

gradebook::Policy policy_with(const std::string& more,
                              const std::string& due = "2026-03-03 20:00") {
  return gradebook::Policy::parse(
      fmt::format("format: 1\ntime_zone: UTC\ndue: {}\nlate: {{penalty: 1, per: 1 day}}\n{}", due,
                  more),
      "p.yaml");
}

/// For each submission the days that it is late by, or "?".
std::string days_late(const intake::ClassList& list, const gradebook::Policy& policy) {
  std::vector<std::string> all;
  for (const intake::HandIn& hand_in : list.hand_ins) {
    const gradebook::Lateness lateness = lateness_of(policy, hand_in);
    all.push_back(lateness.undecided ? "?" : std::to_string(lateness.periods));
  }
  return join(all, " ");
}

Download listed(const std::string& roster) {
  return Download({{"1/k.cu", ""}, {"2/k.cu", ""}}, true, roster);
}

std::string days_late(const std::string& roster, const std::string& more = "") {
  return days_late(listed(roster).list, policy_with(more));
}

/// Each row is a status, a due date and a time of submission.
intake::ClassList from_worksheet(const std::vector<std::array<std::string, 3>>& rows) {
  Files files;
  std::string roster = "Tunniste,Nimi,Tila,Alkaen,Takaraja,Viimeinen,Arvosana,Maksimi,Voi,A,B\n";
  for (const auto& [status, due, time] : rows) {
    const size_t id = files.size() + 1;
    files[fmt::format("Name{0}_{0}_assignsubmission_file/k.cu", id)] = "";
    roster += fmt::format("Osallistuja {0},Name{0},\"{1}\",,\"{2}\",,,100,Kyllä,\"{3}\",-\n", id,
                          status, due, time);
  }
  return Download(files, true, roster).list;
}

std::string refusal_of(const Download& download, const std::string& more) {
  gradebook::Run run;
  for (const intake::HandIn& hand_in : download.list.hand_ins) run.entries.push_back({hand_in});
  for (const intake::Person& person : download.list.missing)
    run.heading.missing.push_back({person.id, person.name});
  try {
    grading::expect_known_students(policy_with(more), run, download.roster);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("one time, as languages and spreadsheets write it") {
  for (const char* text : {"Saturday, 14 March 2026, 9:15 PM",
                           "March 14th, 2026 at 9:15 p.m.",
                           "Samstag, 14. März 2026 um 21:15 Uhr",
                           "samedi 14 mars 2026 à 21h15",
                           "sábado, 14 de marzo de 2026, 21:15",
                           "mar, 14 mar 2026 9:15 p. m.",
                           "sabato, 14 marzo 2026, 21:15",
                           "zaterdag, 14 maart 2026, 21:15",
                           "dissabte, 14 de març 2026, 21:15",
                           "lauantaina, 14. maaliskuuta 2026, 21.15",
                           "2026. március 14., szombat, 21:15",
                           "суббота, 14 марта 2026, 21:15",
                           "14 Mart 2026, Cumartesi, 21:15",
                           "2026年 03月 14日(土曜日) 21:15",
                           "2026年03月14日 星期六 下午9:15",
                           "2026년 3월 14일 오후 9:15",
                           "14/03/2026 21:15:00",
                           "3/14/26 9:15 PM",
                           "14.03.26 21:15",
                           "14-Mar-26 21:15",
                           "Sat Mar 14 21:15:00 2026",
                           "2026-03-14T21:15",
                           "46095.885417",
                           "46095,8854166667"}) {
    CHECK_MESSAGE(intake::plain_time(text) == "2026-03-14 21:15", std::string(text));
  }
  CHECK(intake::plain_time("2026/03/14 9:15:07 PM GMT+1") == "2026-03-14 21:15:07 +01:00");
  CHECK(intake::plain_time("sobota, 14 listopada 2026, 21:15") == "2026-11-14 21:15");
  CHECK(intake::plain_time("srijeda, 14. listopada 2026., 21:15") == "2026-10-14 21:15");
  for (const char* text :
       {"14 listopada 2026 21:15", "26-03-14 21:15", "14 Foo 2026 21:15", "46095", "46095.89",
        "14 March 21:15", "14.03.2026 21:15 AM", "21:15", ""})
    CHECK_MESSAGE(intake::plain_time(text).empty(), std::string(text));
}

TEST_CASE("a whole column settles the order of day and month") {
  CHECK(days_late("id,submitted\n1,04/03/2026 21:00\n2,14/03/2026 09:00\n") == "2 11");
  CHECK(days_late("id,submitted\n1,03/04/2026 21:00\n2,03/14/2026 09:00\n") == "2 11");
  CHECK(days_late("id,submitted\n1,03/04/2026 21:00\n2,03/03/2026 09:00\n") == "? 0");
  CHECK(days_late("id,submitted\n1,03/04/2026 21:00\n2,03/14/2026 09:00\n3,14/03/2026 09:00\n") ==
        "? 11");
  const std::vector<std::string> half{"2026-04-03 21:00", "14/03/2026 09:00"};
  CHECK(intake::plain_time(half[0], {half, true}).empty());
  CHECK(intake::plain_time(half[0], {half, false}) == half[0]);
}

TEST_CASE("times under another heading are used, or else nobody is taken as punctual") {
  const std::string rows = "\n1,2026-03-02 09:15\n2,2026-03-04 21:30\n";
  for (const std::string heading : {"Timestamp", "Zeitstempel", "Handed in at", "Upload time"})
    CHECK(days_late(fmt::format("id,{}{}", heading, rows)) == "0 2");
  CHECK(days_late("id,Submission date,Hour\n1,2026-03-02,9:15\n2,2026-03-04,21:30\n") == "0 2");
  CHECK(days_late("id,submitted,Time\n1,yes,2026-03-02 09:15\n2,yes,2026-03-04 21:30\n") == "0 2");
  CHECK(days_late("id,Last login" + rows) == "? ?");
  CHECK(listed("id,Last login" + rows)["1"].fields.at(intake::kUnknownTimeColumn) == "Last login");
  CHECK(days_late("id,Deadline" + rows) == "? ?");
  CHECK(days_late("id,submitted\n1,2026-03-03\n2,\n") == "? ?");
}

TEST_CASE("rows that disagree on a time leave it open") {
  const std::string early = "1,2026-03-02 09:15\n";
  const std::string late = "1,2026-03-04 21:30\n";
  const std::string other = "id,submitted\n2,2026-03-02 09:15\n";
  CHECK(days_late(other + early + late) == "? 0");
  CHECK(days_late(other + late + early) == "? 0");
  CHECK(days_late(other + "1,\n" + late + "1,4.3.2026 21:30\n") == "2 0");
  CHECK(days_late(other + early + late, "submitted: {1: 2026-03-04 19:00}") == "1 0");
  const Download team({{"red/k.cu", ""}}, true,
                      "id,team,submitted\n1,Red,2026-03-02 09:15\n2,Red,2026-03-04 21:30\n");
  CHECK(days_late(team.list, policy_with("")) == "?");
}

TEST_CASE("a policy names a student by anything that the roster knows, and nobody else") {
  const Download download = listed(
      "id,name,login,email,submitted\n1,Ada Example,ae7,Ada@example.edu,2026-03-04 21:30\n"
      "2,Sam Example,se1,sam@example.edu,2026-03-04 21:30\n3,Sam Example,se2,late@example.edu,\n");
  for (const char* who : {"1", "001", "ae7", "ada@Example.edu", "ada", "\"Example, Ada\""}) {
    const std::string extension = fmt::format("extensions: {{{}: 2 days}}", who);
    CHECK(days_late(download.list, policy_with(extension)) == "0 2");
    CHECK(refusal_of(download, extension) == "accepted");
  }
  CHECK(refusal_of(download, "extensions: {late@example.edu: 1 day}") == "accepted");
  CHECK(refusal_of(download, "extensions:\n  1: 1 day\n  sam@exmaple.edu: 1 day") ==
        "p.yaml:7: 'sam@exmaple.edu' is nobody in this class. Did you mean 'sam@example.edu'?");
  CHECK(contains(refusal_of(download, "submitted: {Sam Example: 2026-03-02 09:15}"),
                 "fits several: Sam Example (2), Sam Example (3)."));
}

TEST_CASE("an address from Gradescope's export names its student without a roster") {
  Download download({{"submission_metadata.yml",
                      "submission_7:\n  :submitters:\n  - :sid: 1\n    :email: a@x.edu\n"
                      "  :created_at: 2026-03-04 21:30:00 Z\n"},
                     {"submission_7/k.cu", ""}});
  // The gradebook keeps only ids and names of members.
  download.list.hand_ins[0].members[0].email.clear();
  CHECK(days_late(download.list, policy_with("")) == "2");
  CHECK(days_late(download.list, policy_with("extensions: {a@x.edu: 1 day}")) == "1");
}

TEST_CASE("a number that is one Moodle group's and another participant's names neither") {
  const Download download(
      {{"Red_1_assignsubmission_file/k.cu", ""}, {"Blue_2_assignsubmission_file/k.cu", ""}}, true,
      "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Ada,Blue,,100\n"
      "Participant 5,Bob,Red,,100\n");
  CHECK(
      contains(refusal_of(download, "extensions: {1: 1 day}"), "fits several: Red (1), Blue (2)"));
  CHECK(refusal_of(download, "extensions: {Red: 1 day, Participant 1: 1 day}") == "accepted");
}

TEST_CASE("extensions, personal due dates and drafts in a worksheet of any language") {
  const std::string usual = "tiistai, 3. maaliskuuta 2026, 20:00";
  const std::string later = "torstai, 5. maaliskuuta 2026, 20:00";
  const std::string time = "torstai, 5. maaliskuuta 2026, 12:00";
  const intake::ClassList list = from_worksheet({{"Palautettu - 1 päivä myöhässä", usual, time},
                                                 {"Palautettu – Lisäaika: " + later, usual, time},
                                                 {"Palautettu", later, time},
                                                 {"Palautettu - Lisäaika: 5 Foo 2026", usual, time},
                                                 {"Palautettu", "2.3.2026 20:00", time},
                                                 {"Palautettu", "", time},
                                                 {"Luonnos (ei palautettu) -  - ", usual, usual}});
  CHECK(days_late(list, policy_with("")) == "2 0 0 ? 3 ? 0");
  CHECK(days_late(list, policy_with("extensions: {4: 1 day}")) == "2 0 0 1 3 ? 0");
  CHECK(days_late(list, policy_with("", "2026-03-05 20:00")) == "0 0 0 0 0 0 0");
  CHECK(days_late(list, policy_with("", "2026-03-03 10:00")) == "3 0 0 ? 3 ? 1");
  CHECK(list.hand_ins[0].flagged_late);
  CHECK_FALSE(list.hand_ins[1].flagged_late);
  CHECK_FALSE(list.hand_ins[0].fields.contains(intake::kDraft));
  CHECK(list.hand_ins[6].fields.at(intake::kDraft) == "Luonnos (ei palautettu)");

  const intake::ClassList mostly_personal =
      from_worksheet({{"x", later, time}, {"x", later, time}, {"x", usual, time}});
  CHECK(days_late(mostly_personal, policy_with("")) == "0 0 2");
}

TEST_CASE("a list may give personal deadlines") {
  CHECK(days_late("id,submitted,extension\n1,2026-03-04 21:30,2026-03-05 12:00\n"
                  "2,2026-03-04 21:30,-\n") == "0 2");
  CHECK(days_late("id,submitted,extension\n1,2026-03-04 21:30,yes\n2,2026-03-02 21:30,yes\n") ==
        "? 0");
}

TEST_CASE("only a platform that flags late work vouches for the rest") {
  const auto of = [](const Files& files) {
    return days_late(Download(files).list, policy_with(""));
  };
  CHECK(of({{"a_11_901_k.cu", ""},
            {"b_12_902_k.cu", ""},
            {"c_LATE_13_903_k.cu", ""},
            {"d/k.cu", ""}}) == "0 0 ? ?");
  CHECK(of({{"Lab/Abgaben/Example_Ada_ab12_501/k.cu", ""}}) == "0");
  CHECK(of({{"Ada_1_assignsubmission_file/k.cu", ""}}) == "?");
}

TEST_CASE("an extension under any heading is granted, or waits for a marker") {
  const auto days = [](const std::string& heading, const std::string& cell) {
    const std::string late = ",2026-03-20 09:15,";
    const Download download =
        listed("id,submitted," + heading + "\n1" + late + cell + "\n2" + late + "\n");
    return days_late(download.list, policy_with("")).substr(0, 2);
  };
  REQUIRE(days("comment", "") != "0 ");
  CHECK(days("New deadline", "2026-03-21 10:00") == "0 ");
  CHECK(days("Fristverlängerung", "21.03.2026 10:00") == "0 ");
  CHECK(days("Extension (days)", "3") == "? ");
  CHECK(days("Nowy termin", "2026-03-21 10:00") == "? ");
}

TEST_CASE("work does not get the time of an earlier version") {
  Download download = listed("id,submitted\n1,2026-03-02 09:15\n2,2026-03-02 09:15\n");
  download.list.hand_ins[0].fields[intake::kOutdatedTimes] =
      download.list.hand_ins[0].submitted_local;
  apply_roster(intake::read_roster(*download.roster), download.list);
  CHECK(days_late(download.list, policy_with("")) == "? 0");
}

}  // TEST_SUITE("roster_times")
