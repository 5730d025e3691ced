// What the runtime says when the program ends: by exit, by Ctrl-C or by a crash.
#pragma once

namespace cu2cpp::runtime {

/// From now on, Ctrl-C names the running kernels and shows what they have printed, unless the
/// program handles or ignores that signal. The program still ends by it.
void sayLastWordsOnInterrupt();

/// From now on, an abort or a fault in host code first reports the unread errors.
void sayLastWordsOnCrash();

/// For the checker: from now on it hears of every signal that ends the program, unless the program
/// handles or ignores that signal.
void sayLastWordsOnAnySignal();

} // namespace cu2cpp::runtime
