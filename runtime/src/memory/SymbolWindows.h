// With several devices, a pointer must say whose copy of a variable it names, but the variable has
// one address. So cudaGetSymbolAddress gives out a window: memory that holds one context's value.
// During that context's turn the window is closed, and the value is in the variable itself.
#pragma once

#include "device/Owner.h"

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

/// Whether the address is in a window, and so whether a fault there is because that is closed.
bool isInWindow(const void *address);

} // namespace cu2cpp::runtime
