/* Ends the program if a claim is false, in any build type. */
#ifndef RELEASED_CHECK_H
#define RELEASED_CHECK_H

/* NOLINTBEGIN */
#include <stdio.h>
#include <stdlib.h>

static void check_claim(int holds, const char* claim, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n", line, claim);
  exit(1);
}

#define CHECK(...) check_claim((__VA_ARGS__) ? 1 : 0, #__VA_ARGS__, __LINE__)
/* NOLINTEND */

#endif
