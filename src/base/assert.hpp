#pragma once

#include <cassert>

// States an invariant of the engine. Bad input must never reach one: that gets an Error. NDEBUG turns them off.
#define FIXSTEP_ASSERT(...) assert((__VA_ARGS__))
