#include "conformer_products.h"

#include <string.h>

/* Packed weights are [output block][slab][panel][input / 4][PANEL][input % 4], so that they are
 * read from start to end. A slab's panel is 16 KB, and stays in the first-level cache. */
enum { PANEL = 16, GROUP = 4, SLAB = 1024, WEIGHT_OFFSET = 128 };
enum { STEP_BYTES = PANEL * GROUP, PANEL_BYTES = PANEL * SLAB, SLAB_BLOCKS = SLAB / BLOCK };

static void pack_step(const int8_t *corner, size_t stride, uint8_t *restrict step) {
    for (int column = 0; column < PANEL; column++) {
        step[GROUP * column] = (uint8_t)(corner[column] + WEIGHT_OFFSET);
        step[GROUP * column + 1] = (uint8_t)(corner[stride + column] + WEIGHT_OFFSET);
        step[GROUP * column + 2] = (uint8_t)(corner[2 * stride + column] + WEIGHT_OFFSET);
        step[GROUP * column + 3] = (uint8_t)(corner[3 * stride + column] + WEIGHT_OFFSET);
    }
}

void dt_pack_matrix(const int8_t *matrix, int32_t n_inputs, int32_t n_outputs, uint8_t *packed) {
    enum { BAND = 32 }; /* Inputs taken together, so that writes run on for a few cache lines. */
    size_t stride = (size_t)n_outputs;
    for (size_t band = 0; band < (size_t)n_inputs; band += BAND)
        for (size_t output = 0; output < stride; output += PANEL) {
            uint8_t *panel = packed + output / BLOCK * BLOCK * (size_t)n_inputs +
                             band / SLAB * SLAB * BLOCK + output % BLOCK * SLAB;
            for (size_t input = band; input < band + BAND; input += GROUP)
                pack_step(matrix + input * stride + output, stride, panel + input % SLAB * PANEL);
        }
}

#ifdef DT_X86

#include <cpuid.h>

#define AVX_VNNI __attribute__((target("avx2,fma,avxvnni")))
#define AVX512_VNNI __attribute__((target("avx2,fma,avx512f,avx512vnni")))

/* The greatest Euclidean length of the 64 activations that share a 16-bit sum. On speech, fewer
 * than one sum in a million then overflows, which disturbs the output less than rounding does.
 * Both 96 and 160 take the encoder further from the float model. */
static const float MAX_LENGTH = 128;

bool dt_kernel_supported(dt_kernel kernel) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return false;
    if (kernel == DT_KERNEL_AVX512_VNNI)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vnni");
    if (kernel == DT_KERNEL_AVX_VNNI) { /* Only recent compilers know this one by name. */
        unsigned a, b, c, d;
        return __get_cpuid_count(7, 1, &a, &b, &c, &d) && (a >> 4 & 1);
    }
    return kernel == DT_KERNEL_AVX2;
}

static byte_tile *tile_at(byte_frames frames, int frame, int block) {
    return &frames.tiles[frame / TILE_ROWS * frames.n_blocks + block];
}

AVX2 static float block_scale(const float *values) {
    __m256 peaks = splat8(1e-12f), squares = splat8(0);
    UNROLL for (int i = 0; i < BLOCK; i += LANES) {
        __m256 x = load8(values + i);
        __m256 pairs = _mm256_add_ps(x, _mm256_permute_ps(x, _MM_SHUFFLE(2, 3, 0, 1)));
        peaks = _mm256_max_ps(peaks, _mm256_max_ps(abs8(x), abs8(pairs)));
        squares = _mm256_fmadd_ps(x, x, squares);
    }
    squares = _mm256_add_ps(squares, _mm256_permute2f128_ps(squares, squares, 1));
    __m256 lengths = _mm256_sqrt_ps(_mm256_hadd_ps(squares, squares));
    return max8(_mm256_max_ps(_mm256_mul_ps(peaks, splat8(1.0f / 127)),
                              _mm256_mul_ps(lengths, splat8(1.0f / MAX_LENGTH))));
}

AVX2 void dt_quantise_block(const float *values, byte_frames into, int frame, int block) {
    byte_tile *tile = tile_at(into, frame, block);
    int row = frame % TILE_ROWS;
    tile->scales[row] = block_scale(values);

    __m256 factor = splat8(1 / tile->scales[row]);
    __m256i sums = _mm256_setzero_si256();
    UNROLL for (int i = 0; i < BLOCK; i += 4 * LANES) {
        __m256i whole[4];
        UNROLL for (int j = 0; j < 4; j++)
            whole[j] = _mm256_cvtps_epi32(_mm256_mul_ps(load8(values + i + j * LANES), factor));
        __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(whole[0], whole[1]),
                                           _mm256_packs_epi32(whole[2], whole[3]));
        bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        _mm256_storeu_si256((__m256i *)&tile->values[row][i], bytes);
        sums = _mm256_add_epi16(sums, _mm256_maddubs_epi16(_mm256_set1_epi8(1), bytes));
    }
    __m128i sum = _mm_add_epi16(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    sum = _mm_add_epi16(sum, _mm_srli_si128(sum, 8));
    sum = _mm_add_epi16(sum, _mm_srli_si128(sum, 4));
    int32_t low = -WEIGHT_OFFSET * (int16_t)_mm_extract_epi16(sum, 0);
    int32_t high = -WEIGHT_OFFSET * (int16_t)_mm_extract_epi16(sum, 1);
    tile->narrow_starts[row] = (uint16_t)low | (uint32_t)high << 16;
    tile->wide_starts[row] = low + high;
}

/* A tile's product with one slab of a few panels, which is added to `out`. */
typedef struct {
    const byte_tile *tiles; /* [SLAB_BLOCKS] */
    const uint8_t *panels;
    block_row *out;
    int column;
    /* Meanwhile the tile asks memory for its share of the panels that come next. */
    uintptr_t upcoming, upcoming_step;
} tile_product;

INLINE int32_t group_at(const int8_t *values) {
    int32_t group;
    memcpy(&group, values, sizeof group);
    return group;
}

/* Assembly, because compilers regroup the additions and run out of registers. */
AVX2 INLINE void narrow_step(__m256i sums[2], const __m256i weights[2], __m256i group) {
    __m256i left = _mm256_maddubs_epi16(weights[0], group);
    __m256i right = _mm256_maddubs_epi16(weights[1], group);
    __asm__ volatile("vpaddw %2, %0, %0; vpaddw %3, %1, %1"
                     : "+&x"(sums[0]), "+x"(sums[1])
                     : "x"(left), "x"(right));
}

AVX2 INLINE __m256i narrow_total(__m256i sums) {
    return _mm256_madd_epi16(sums, _mm256_set1_epi16(1));
}

AVX_VNNI INLINE void wide_step(__m256i sums[2], const __m256i weights[2], __m256i group) {
    sums[0] = _mm256_dpbusd_avx_epi32(sums[0], weights[0], group);
    sums[1] = _mm256_dpbusd_avx_epi32(sums[1], weights[1], group);
}

AVX2 INLINE void add_scaled(float *out, __m256i totals, float scale) {
    store8(out, _mm256_fmadd_ps(_mm256_cvtepi32_ps(totals), splat8(scale), load8(out)));
}

/* A macro, because a function cannot be compiled for two instruction sets. */
#define MULTIPLY_ONE_PANEL(starts, step, total)                                                   \
    for (int block = 0; block < SLAB_BLOCKS; block++, p.tiles++) {                                \
        __m256i sums[TILE_ROWS][2];                                                               \
        UNROLL for (int row = 0; row < rows; row++)                                               \
            sums[row][0] = sums[row][1] = _mm256_set1_epi32((int32_t)p.tiles->starts[row]);       \
        UNROLL for (int i = 0; i < BLOCK; i += GROUP, p.panels += STEP_BYTES) {                   \
            __m256i weights[2] = {_mm256_loadu_si256((const __m256i *)p.panels),                  \
                                  _mm256_loadu_si256((const __m256i *)p.panels + 1)};             \
            __builtin_prefetch((const void *)p.upcoming, 0, 2);                                   \
            p.upcoming += p.upcoming_step;                                                        \
            UNROLL for (int row = 0; row < rows; row++)                                           \
                step(sums[row], weights, _mm256_set1_epi32(group_at(&p.tiles->values[row][i])));  \
        }                                                                                         \
        UNROLL for (int row = 0; row < rows; row++) {                                             \
            add_scaled(&p.out[row][p.column], total(sums[row][0]), p.tiles->scales[row]);         \
            add_scaled(&p.out[row][p.column + LANES], total(sums[row][1]), p.tiles->scales[row]); \
        }                                                                                         \
    }

AVX2 INLINE void avx2_rows(tile_product p, int rows) {
    MULTIPLY_ONE_PANEL(narrow_starts, narrow_step, narrow_total)
}

AVX_VNNI INLINE void avx_vnni_rows(tile_product p, int rows) {
    MULTIPLY_ONE_PANEL(wide_starts, wide_step, )
}

enum { AVX512_PANELS = 2 };

AVX512_VNNI INLINE void avx512_vnni_rows(tile_product p, int rows) {
    for (int block = 0; block < SLAB_BLOCKS; block++, p.tiles++) {
        __m512i sums[TILE_ROWS][AVX512_PANELS], weights[AVX512_PANELS];
        UNROLL for (int row = 0; row < rows; row++)
            sums[row][0] = sums[row][1] = _mm512_set1_epi32(p.tiles->wide_starts[row]);
        UNROLL for (int i = 0; i < BLOCK; i += GROUP, p.panels += STEP_BYTES) {
            UNROLL for (int panel = 0; panel < AVX512_PANELS; panel++) {
                weights[panel] = _mm512_loadu_si512(p.panels + panel * PANEL_BYTES);
                __builtin_prefetch((const void *)p.upcoming, 0, 2);
                p.upcoming += p.upcoming_step;
            }
            UNROLL for (int row = 0; row < rows; row++) {
                __m512i group = _mm512_set1_epi32(group_at(&p.tiles->values[row][i]));
                UNROLL for (int panel = 0; panel < AVX512_PANELS; panel++)
                    sums[row][panel] = _mm512_dpbusd_epi32(sums[row][panel], weights[panel], group);
            }
        }
        UNROLL for (int row = 0; row < rows; row++)
            UNROLL for (int panel = 0; panel < AVX512_PANELS; panel++) {
                float *out = &p.out[row][p.column + panel * PANEL];
                _mm512_storeu_ps(out, _mm512_fmadd_ps(_mm512_cvtepi32_ps(sums[row][panel]),
                                                      _mm512_set1_ps(p.tiles->scales[row]),
                                                      _mm512_loadu_ps(out)));
            }
    }
}

/* Sums stay in registers only if their number is a constant. A spare row holds zeros. */
#define WITH_CONSTANT_ROWS(multiply)                                                              \
    if (rows > 4) multiply(*product, 6);                                                          \
    else if (rows > 2) multiply(*product, 4);                                                     \
    else multiply(*product, 2);

AVX2 static void avx2_tile(const tile_product *product, int rows) { WITH_CONSTANT_ROWS(avx2_rows) }

AVX_VNNI static void avx_vnni_tile(const tile_product *product, int rows) {
    WITH_CONSTANT_ROWS(avx_vnni_rows)
}

AVX512_VNNI static void avx512_vnni_tile(const tile_product *product, int rows) {
    WITH_CONSTANT_ROWS(avx512_vnni_rows)
}

static const struct {
    void (*multiply)(const tile_product *product, int rows);
    int columns;
} KERNELS[] = {
    [DT_KERNEL_AVX2] = {avx2_tile, PANEL},
    [DT_KERNEL_AVX_VNNI] = {avx_vnni_tile, PANEL},
    [DT_KERNEL_AVX512_VNNI] = {avx512_vnni_tile, AVX512_PANELS * PANEL},
};

static void multiply_slab(dt_kernel kernel, byte_frames inputs, int n_frames, const uint8_t *slab,
                          block_row *out) {
    int n_tiles = tiles_for(n_frames), columns = KERNELS[kernel].columns;
    size_t stage_bytes = (size_t)columns * SLAB;
    tile_product product = {.panels = slab, .upcoming_step = (STEP_BYTES + n_tiles - 1) / n_tiles};
    for (; product.column < BLOCK; product.column += columns, product.panels += stage_bytes)
        for (int tile = 0; tile < n_tiles; tile++) {
            product.tiles = &inputs.tiles[tile * inputs.n_blocks];
            product.out = out + tile * TILE_ROWS;
            product.upcoming = (uintptr_t)product.panels + stage_bytes * (n_tiles + tile) / n_tiles;
            KERNELS[kernel].multiply(&product, n_frames - tile * TILE_ROWS);
        }
}

AVX2 void dt_multiply_block(dt_kernel kernel, byte_frames inputs, int n_frames, dt_matrix matrix,
                            int block, block_row *out) {
    enum { BATCH = 16 * TILE_ROWS }; /* Frames that share the second-level cache with a slab. */
    memset(out, 0, (size_t)tiles_for(n_frames) * TILE_ROWS * sizeof *out);
    const uint8_t *slab = matrix.packed + (size_t)block * BLOCK * inputs.n_blocks * BLOCK;
    for (int first = 0; first < inputs.n_blocks; first += SLAB_BLOCKS, slab += SLAB * BLOCK)
        for (int frame = 0; frame < n_frames; frame += BATCH) {
            byte_frames batch = {tile_at(inputs, frame, first), inputs.n_blocks};
            int count = n_frames - frame < BATCH ? n_frames - frame : BATCH;
            multiply_slab(kernel, batch, count, slab, out + frame);
        }

    const float *scales = matrix.scales + block * BLOCK;
    for (int frame = 0; frame < n_frames; frame++)
        UNROLL for (int i = 0; i < BLOCK; i += LANES)
            store8(&out[frame][i], _mm256_mul_ps(load8(&out[frame][i]), load8(scales + i)));
}

#else

bool dt_kernel_supported(dt_kernel kernel) {
    (void)kernel;
    return false;
}

#endif
