#pragma once

#include "service/site/visit.hpp"

/// routes.cpp says who may call each of these.
namespace warpmark::site {

Response refusal_page(const Visit& visit, const Refusal& refusal);
/// Returns null if the course has no such person.
const term::Person* person_behind(Visit& visit, const std::string& id);
Response staff_home_page(Visit& visit);

// These sign people in and out.
Response health(Visit& visit);
Response asset(Visit& visit);
Response join_by_link(Visit& visit);
Response log_terminal_in(Visit& visit);
Response begin_openid(Visit& visit);
Response finish_openid(Visit& visit);
Response lti_keys(Visit& visit);
Response lti_login(Visit& visit);
Response lti_launch(Visit& visit);
Response lti_finish(Visit& visit);
Response account_page(Visit& visit);
Response change_account(Visit& visit);

// student/ has the pages of a student.
Response home_page(Visit& visit);
Response handout_page(Visit& visit);
Response handout_file(Visit& visit);
Response answers_page(Visit& visit);
Response code_page(Visit& visit);
Response hand_in_page(Visit& visit);
Response hand_in_workspace(Visit& visit);
Response receipt_page(Visit& visit);
Response marks_page(Visit& visit);
Response ask_regrade(Visit& visit);
Response published_leaderboard(Visit& visit);

// api/ has the documented API.
Response list_assignments(Visit& visit);
Response post_submission(Visit& visit);
Response list_submissions(Visit& visit);
Response post_check(Visit& visit);
Response get_submission(Visit& visit);
Response get_archive(Visit& visit);
Response get_check(Visit& visit);
Response list_reviews(Visit& visit);
Response post_decision(Visit& visit);
Response post_publish(Visit& visit);
Response get_grades(Visit& visit);

// api/ also serves the editor and the answers form.
Response list_files(Visit& visit);
Response save_file(Visit& visit);
Response get_version(Visit& visit);
Response get_workspace(Visit& visit);
Response post_upload(Visit& visit);
Response get_answers(Visit& visit);
Response save_answers(Visit& visit);
Response post_job(Visit& visit);
Response get_job(Visit& visit);
Response cancel_job(Visit& visit);

// marking/ has the pages of all staff.
Response overview_page(Visit& visit);
Response questions_page(Visit& visit);
Response change_questions(Visit& visit);
Response marking_page(Visit& visit);
Response save_marking(Visit& visit);
Response change_rubric(Visit& visit);
Response students_page(Visit& visit);
Response work_page(Visit& visit);
Response choose_hand_in(Visit& visit);
Response work_file(Visit& visit);
Response change_comments(Visit& visit);
Response live_leaderboard(Visit& visit);
Response exports_page(Visit& visit);
Response export_file(Visit& visit);

// running/ has the pages by which an instructor runs the term.
Response dates_page(Visit& visit);
Response change_dates(Visit& visit);
Response spec_page(Visit& visit);
Response change_spec(Visit& visit);
Response publish_page(Visit& visit);
Response publish_marks(Visit& visit);
Response people_page(Visit& visit);
Response change_people(Visit& visit);
Response load_roster(Visit& visit);
Response person_page(Visit& visit);
Response change_person(Visit& visit);
Response settings_page(Visit& visit);
Response change_settings(Visit& visit);
Response platforms_page(Visit& visit);
Response call_platform(Visit& visit);
Response retry_jobs(Visit& visit);

}  // namespace warpmark::site
