/* The release that these headers belong to, for C and C++. The build takes its version from here. */
#ifndef FIXSTEP_VERSION_H
#define FIXSTEP_VERSION_H

/* NOLINTBEGIN(modernize-*): for #if. */
#define FIXSTEP_VERSION_MAJOR 1
#define FIXSTEP_VERSION_MINOR 0
#define FIXSTEP_VERSION_PATCH 0
/* NOLINTEND(modernize-*) */

#endif
