#pragma once

#include <string>
#include <vector>

namespace fixstep::cli {

/// The arguments of `main`, without the program's name. On Windows they are read again as UTF-8, and from then on the
/// console and the paths that are made from text take UTF-8 too.
std::vector<std::string> utf8_arguments(int count, char** words);

}  // namespace fixstep::cli
