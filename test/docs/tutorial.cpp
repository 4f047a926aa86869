// The tutorial's first block is a whole program.

#include <docs/tutorial.1.inc>
