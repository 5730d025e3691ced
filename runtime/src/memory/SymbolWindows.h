// With several devices, a pointer must say whose copy of a variable it names, but the variable has
// one address. So cudaGetSymbolAddress gives out a window: memory that holds one context's value.
// During that context's turn the window is closed, and the value is in the variable itself.
// Kernels get the variable's address in place of an argument that points into the window. If one
// finds such a pointer in memory, it faults, and the window is mapped to the variable's own pages
// for the rest of the turn.
#pragma once

#include "queues/Owner.h"

#include <cstddef>

namespace cu2cpp::runtime {

/// The owner's window on the variable, or null if there is no memory for one. Call during the
/// owner's turn.
void *windowOn(const void *variable, size_t bytes, const char *name, bool isConstant, Owner owner);

bool hasSymbolWindows();

/// Only a Turn may, as it begins and ends.
void closeWindows(int context);
void openWindows(int context);

/// Where the bytes at `address` are during the context's turn.
std::byte *pastWindow(std::byte *address, int context);

/// For the handler of a fault at this address. Returns whether a closed window was the cause, and
/// the access will now succeed.
bool mendWindowFault(const void *address);

} // namespace cu2cpp::runtime
