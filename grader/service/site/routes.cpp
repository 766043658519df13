#include "service/site/routes.hpp"

#include "service/site/handlers.hpp"

namespace warpmark::site {

const std::vector<Route>& routes() {
  using enum Route::Access;
  using enum Route::Body;
  static const std::vector<Route> all{
      {"GET", "/healthz", Anyone, health},
      {"GET", "/assets/{id}", Anyone, asset},
      {"GET", "/join/{id}", Anyone, join_by_link},
      {"POST", "/api/login", Anyone, log_terminal_in},
      {"GET", "/sign-in", Anyone, begin_openid},
      {"GET", "/sign-in/done", Anyone, finish_openid},
      {"GET", "/lti/keys", Anyone, lti_keys},
      {"GET", "/lti/login", Anyone, lti_login},
      {"POST", "/lti/login", Anyone, lti_login},
      {"POST", "/lti/launch", Anyone, lti_launch},
      {"POST", "/lti/choose", Anyone, lti_launch},
      {"GET", "/lti/finish", Anyone, lti_finish},
      {"GET", "/account", Member, account_page},
      {"POST", "/account", Member, change_account},

      {"GET", "/", Member, home_page},
      {"GET", "/a/{assignment}", Workspace, handout_page},
      {"GET", "/a/{assignment}/handout/{rest}", Workspace, handout_file},
      {"GET", "/a/{assignment}/answers", Workspace, answers_page},
      {"GET", "/a/{assignment}/code", Workspace, code_page},
      {"GET", "/a/{assignment}/hand-in", Workspace, hand_in_page},
      {"POST", "/a/{assignment}/hand-in", Workspace, hand_in_workspace, HandIn},
      {"GET", "/a/{assignment}/receipts/{id}", Workspace, receipt_page},
      {"GET", "/a/{assignment}/marks", Workspace, marks_page},
      {"POST", "/a/{assignment}/regrades", Workspace, ask_regrade},
      {"GET", "/a/{assignment}/leaderboard", Workspace, published_leaderboard},

      {"GET", "/api/assignments", Member, list_assignments},
      {"POST", "/api/assignments/{assignment}/submissions", Workspace, post_submission, HandIn},
      {"GET", "/api/assignments/{assignment}/submissions", Member, list_submissions},
      {"POST", "/api/assignments/{assignment}/checks", Workspace, post_check, Job},
      {"GET", "/api/submissions/{id}", Member, get_submission},
      {"GET", "/api/submissions/{id}/archive", Member, get_archive},
      {"GET", "/api/checks/{id}", Member, get_check},
      {"GET", "/api/assignments/{assignment}/reviews", Staff, list_reviews},
      {"POST", "/api/assignments/{assignment}/decisions", Staff, post_decision},
      {"POST", "/api/assignments/{assignment}/publish", Instructor, post_publish},
      {"GET", "/api/grades.csv", Staff, get_grades},

      {"GET", "/api/assignments/{assignment}/files", Workspace, list_files},
      {"PUT", "/api/assignments/{assignment}/files", Workspace, save_file, Upload},
      {"DELETE", "/api/assignments/{assignment}/files", Workspace, save_file},
      {"GET", "/api/assignments/{assignment}/versions/{id}", Workspace, get_version},
      {"GET", "/api/assignments/{assignment}/work.zip", Workspace, get_workspace},
      {"POST", "/api/assignments/{assignment}/uploads", Workspace, post_upload, Job},
      {"GET", "/api/assignments/{assignment}/answers", Workspace, get_answers},
      {"POST", "/api/assignments/{assignment}/answers", Workspace, save_answers, Text},
      {"POST", "/api/assignments/{assignment}/jobs", Workspace, post_job, Job},
      {"GET", "/api/jobs/{id}", Member, get_job},
      {"POST", "/api/jobs/{id}/cancel", Member, cancel_job},

      {"GET", "/staff/{assignment}", Staff, overview_page},
      {"GET", "/staff/{assignment}/questions", Staff, questions_page},
      {"POST", "/staff/{assignment}/questions", Staff, change_questions},
      {"GET", "/staff/{assignment}/mark", Staff, marking_page},
      {"POST", "/staff/{assignment}/mark", Staff, save_marking},
      {"POST", "/staff/{assignment}/rubric", Staff, change_rubric},
      {"GET", "/staff/{assignment}/students", Staff, students_page},
      {"GET", "/staff/{assignment}/work/{id}", Staff, work_page},
      {"POST", "/staff/{assignment}/work/{id}", Staff, choose_hand_in},
      {"GET", "/staff/{assignment}/work/{id}/file", Staff, work_file},
      {"POST", "/staff/{assignment}/work/{id}/comments", Staff, change_comments},
      {"GET", "/staff/{assignment}/leaderboard", Staff, live_leaderboard},
      {"GET", "/staff/{assignment}/exports", Staff, exports_page},
      {"GET", "/staff/{assignment}/exports/{id}", Staff, export_file},

      {"GET", "/staff/{assignment}/settings", Instructor, dates_page},
      {"POST", "/staff/{assignment}/settings", Instructor, change_dates, Text},
      {"GET", "/staff/{assignment}/spec", Instructor, spec_page},
      {"POST", "/staff/{assignment}/spec", Instructor, change_spec, Text},
      {"GET", "/staff/{assignment}/publish", Instructor, publish_page},
      {"POST", "/staff/{assignment}/publish", Instructor, publish_marks},
      {"GET", "/course/people", Instructor, people_page},
      {"POST", "/course/people", Instructor, change_people, Text},
      {"POST", "/course/roster", Instructor, load_roster, Upload},
      {"GET", "/course/person", Instructor, person_page},
      {"POST", "/course/person", Instructor, change_person},
      {"GET", "/course/settings", Instructor, settings_page},
      {"POST", "/course/settings", Instructor, change_settings},
      {"GET", "/course/platforms", Instructor, platforms_page},
      {"POST", "/course/platforms", Instructor, call_platform},
      {"POST", "/course/jobs", Instructor, retry_jobs},
  };
  return all;
}

}  // namespace warpmark::site
