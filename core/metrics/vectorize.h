#pragma once

// Compiles a function of plain loops once an instruction set; the loader picks the best. "avx2"
// brings no fused multiply-add, so the versions round alike.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define GRNN_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define GRNN_VECTORIZED
#endif
