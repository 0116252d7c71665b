#include "cli/command_line.hpp"

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
// This one needs the one above.
#include <shellapi.h>

#include <clocale>
#include <new>

#include "io/files/input_file.hpp"
#endif

namespace fixstep::cli {

#ifdef _WIN32

// What `main` gets has been through the ANSI code page, which lacks most letters.
std::vector<std::string> utf8_arguments(int count, char** /*words*/) {
  std::setlocale(LC_CTYPE, ".UTF-8");  // Microsoft's <filesystem> follows this. MinGW's always takes UTF-8.
  SetConsoleOutputCP(CP_UTF8);
  const std::unique_ptr<wchar_t*, decltype(&LocalFree)> wide{CommandLineToArgvW(GetCommandLineW(), &count), LocalFree};
  if (!wide) throw std::bad_alloc{};
  std::vector<std::string> arguments;
  for (int at = 1; at < count; ++at) arguments.push_back(detail::path_text(wide.get()[at]));
  return arguments;
}

#else

std::vector<std::string> utf8_arguments(int count, char** words) {
  return {words + (count > 0 ? 1 : 0), words + count};
}

#endif

}  // namespace fixstep::cli
