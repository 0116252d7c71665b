#include "bench/table.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace fixstep::bench {

void print_table(const std::string& heading, const std::vector<Row>& rows) {
  std::vector<size_t> widths(rows[0].size(), 2);
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  const auto print = [&](const Row& row) {
    for (size_t i = 0; i < row.size(); ++i) {
      std::cout << "| " << (i == 0 ? std::left : std::right) << std::setw(static_cast<int>(widths[i])) << row[i] << ' ';
    }
    std::cout << "|\n";
  };
  Row rule;
  for (const size_t width : widths) rule.push_back(std::string(width - 1, '-') + (rule.empty() ? '-' : ':'));

  std::cout << "\n### " << heading << "\n\n";
  print(rows[0]);
  print(rule);
  std::for_each(rows.begin() + 1, rows.end(), print);
  std::cout.flush();
}

std::string figure(std::optional<double> value) {
  if (!value) return "-";
  const bool large = std::abs(*value) >= 999;
  std::ostringstream text;
  text << (large ? std::fixed : std::defaultfloat) << std::setprecision(large ? 0 : 3) << *value;
  return text.str();
}

std::string duration(double seconds) {
  if (seconds >= 1) return figure(seconds) + " s";
  return seconds >= 1e-3 ? figure(seconds * 1e3) + " ms" : figure(seconds * 1e6) + " us";
}

}  // namespace fixstep::bench
