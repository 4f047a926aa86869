// Linked first, so that the program gets this file's list of domains.

#include <ferry/memory/context.hpp>

std::size_t count_devices() { return ferry::contexts().size(); }
