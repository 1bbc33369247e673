// Sets the C library's allocator up for a process that is short-lived and touches much memory.
#pragma once

// Call before anything is allocated.
void tune_allocator(void);
