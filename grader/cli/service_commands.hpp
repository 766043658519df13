#pragma once

#include "cli/commands.hpp"
#include "service/site/serve.hpp"

namespace warpmark::cli {

struct ServiceArguments {
  site::ServeOptions server;
  std::vector<std::string> people;
  bool withdraws = false;
  std::string out;
  std::string link;
  std::string token;
  bool checks_only = false;
  bool is_sure = false;
};

ExitStatus invite(const ServiceArguments& own);
ExitStatus token(const ServiceArguments& own);
ExitStatus backup(const ServiceArguments& own);

ExitStatus login(const ServiceArguments& own);
ExitStatus submit(const Arguments& arguments, const ServiceArguments& own);

}  // namespace warpmark::cli
