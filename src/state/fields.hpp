#pragma once

// The field lists of every command and event, and of all that they hold. state/fields/ has a file for each public
// header; base/reflect/schema.hpp explains the lists. A field's meaning is its comment in the public header.
//
// Hashes, files and messages derive from the lists. So a name must never change, and fields, enumerators and a
// variant's alternatives may only be appended. Run scripts/generate after a change.
#include "state/fields/commands.hpp"
#include "state/fields/events.hpp"
