/* Eight floats at a time. The conformer's code exists only where DT_X86 is defined. */
#ifndef CONFORMER_VECTORS_H
#define CONFORMER_VECTORS_H

/* GCC for Windows misaligns vectors on the stack. */
#if defined(__x86_64__) && __has_include(<avxvnniintrin.h>) && \
    (defined(__clang__) || !defined(_WIN32))
#define DT_X86

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma")))
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 32")

enum { LANES = 8 };

AVX2 INLINE __m256 load8(const float *values) { return _mm256_loadu_ps(values); }
AVX2 INLINE void store8(float *values, __m256 x) { _mm256_storeu_ps(values, x); }
AVX2 INLINE __m256 splat8(float value) { return _mm256_set1_ps(value); }
AVX2 INLINE __m256 abs8(__m256 x) { return _mm256_andnot_ps(splat8(-0.0f), x); }

AVX2 INLINE float sum8(__m256 x) {
    __m128 half = _mm_add_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1));
    half = _mm_add_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_add_ss(half, _mm_movehdup_ps(half)));
}

AVX2 INLINE float max8(__m256 x) {
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
}

/* Right to one part in 10,000, which is far finer than the bytes that it ends up in. The
 * exponent is held within 2^±60, so that no later product is slowed by a denormal. */
AVX2 INLINE __m256 exp8(__m256 x) {
    __m256 power = _mm256_mul_ps(x, splat8(1.44269504f));
    power = _mm256_min_ps(_mm256_max_ps(power, splat8(-60)), splat8(60));
    __m256i whole = _mm256_cvtps_epi32(power);
    __m256 rest = _mm256_sub_ps(power, _mm256_cvtepi32_ps(whole));
    __m256 y = _mm256_fmadd_ps(rest, splat8(0.05517166f), splat8(0.24261112f));
    y = _mm256_fmadd_ps(y, rest, splat8(0.69326099f));
    y = _mm256_fmadd_ps(y, rest, splat8(0.99992807f));
    __m256i scaled = _mm256_add_epi32(_mm256_castps_si256(y), _mm256_slli_epi32(whole, 23));
    return _mm256_castsi256_ps(scaled);
}

/* signal * sigmoid(gate) */
AVX2 INLINE __m256 gated8(__m256 signal, __m256 gate) {
    __m256 odds_against = exp8(_mm256_xor_ps(gate, splat8(-0.0f)));
    return _mm256_div_ps(signal, _mm256_add_ps(odds_against, splat8(1)));
}

#endif
#endif
