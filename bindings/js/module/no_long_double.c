/* The C library reads and prints floats in emulated 128-bit arithmetic, which is large and slow. Only the JSON parser
 * reaches that code, and it needs none of it. The linker's --wrap puts these in its place. */
#include <stdarg.h>
#include <stddef.h>

int vsniprintf(char* out, size_t size, const char* format, va_list values);

/* The engine reads each number's text itself, and passes over the parser's double. */
double __wrap_strtod(const char* text, char** end) {
  if (end != NULL) *end = (char*)text;
  return 0;
}

/* The parser prints only character codes, and Emscripten has a version for integers alone. */
int __wrap_snprintf(char* out, size_t size, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = vsniprintf(out, size, format, values);
  va_end(values);
  return length;
}
