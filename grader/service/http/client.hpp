#pragma once

#include "service/http/message.hpp"

namespace warpmark::http {

/// Sends a request, and follows no redirect. Throws CannotRun if no reply comes.
Response fetch(const std::string& method, const std::string& address, const Fields& headers = {},
               std::string_view body = {});

/// Returns "https://host:port" as the address has it, or "" if it is no http or https address.
std::string origin_of(const std::string& address);
/// Returns true for https, and for plain http to this machine.
bool is_private_on_the_way(const std::string& address);

}  // namespace warpmark::http
