// Two parts of Emscripten's runtime that the module replaces.
#include <cxxabi.h>
#include <unistd.h>
#include <unwind.h>
#include <wasi/api.h>

// std::random_device calls this for a seat's random token. Emscripten's own aborts in a standalone module.
int getentropy(void* buffer, size_t length) {
  return __wasi_random_get(static_cast<uint8_t*>(buffer), length) == __WASI_ERRNO_SUCCESS ? 0 : -1;
}

/// As the Itanium C++ ABI lays it out.
struct ExceptionGlobals {
  void* caught;
  unsigned uncaught;
};
extern "C" ExceptionGlobals* __cxa_get_globals();

// Under std::rethrow_exception. That of Emscripten 3.1.58 raises the first exception again, as this does, but also
// allocates a dependent one that it never frees. A player could then fill a host's memory with refused commands.
extern "C" void __wrap___cxa_rethrow_primary_exception(void* thrown) {
  abi::__cxa_increment_exception_refcount(thrown);
  ++__cxa_get_globals()->uncaught;
  _Unwind_RaiseException(static_cast<_Unwind_Exception*>(thrown) - 1);
}
