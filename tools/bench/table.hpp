#pragma once

#include <optional>
#include <string>
#include <vector>

namespace fixstep::bench {

using Row = std::vector<std::string>;

/// Prints a Markdown table under a heading, padded so that it also reads in a terminal. The first row is its head.
void print_table(const std::string& heading, const std::vector<Row>& rows);

/// Three significant digits or more, or a dash for no value.
std::string figure(std::optional<double> value);

/// In the unit that suits it.
std::string duration(double seconds);

}  // namespace fixstep::bench
