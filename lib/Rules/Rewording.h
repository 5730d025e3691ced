// Gives the errors that Clang finds our names, and our words where they are about CUDA's rules.
#pragma once

#include "Rules/Message.h"

namespace cu2cpp {

/// `message` holds Clang's text and place; `id` is Clang's number for it.
void reword(unsigned id, Message &message);

/// Draws on one of Clang's notes, which may lie in our headers, to explain `parent` better.
void explainWith(const Message &note, Message &parent);

/// Adds to an error about a call why `candidate`, a note in our headers that nobody will see, does
/// not fit.
void addReason(const Message &candidate, Message &parent);

} // namespace cu2cpp
