#include "conformer_attention.h"

#ifdef DT_X86

#include <math.h>
#include <string.h>

/* Two vectors no longer than this have a product that fits 32 bits. So has a weighted mean. */
static const float FULL_SCALE = 32767;

enum { PANEL = KEYS_PER_PANEL, MAX_FRAMES = DT_CONFORMER_MAX_FRAMES };
enum { ROW_ROOM = MAX_FRAMES + 3 * PANEL }; /* A tile's positions start and end inside panels. */

typedef int16_t short_row[ROW_ROOM];
typedef float score_row[ROW_ROOM];

static int panels_for(int columns) { return (columns + PANEL - 1) / PANEL; }

/* out[row][column] = scales[row] * (rows[row] . column of panels[panel][depth / 2][PANEL][2]) */
AVX2 static void multiply(short_row *rows, const float *scales, const int16_t *panels,
                          int n_panels, int depth, score_row *out) {
    for (int column = 0; column < n_panels * PANEL; column += PANEL) {
        __m256i left[TILE_ROWS], right[TILE_ROWS];
        UNROLL for (int row = 0; row < TILE_ROWS; row++)
            left[row] = right[row] = _mm256_setzero_si256();
        for (int i = 0; i < depth; i += 2, panels += 2 * PANEL) {
            __m256i left_pairs = _mm256_loadu_si256((const __m256i *)panels);
            __m256i right_pairs = _mm256_loadu_si256((const __m256i *)panels + 1);
            UNROLL for (int row = 0; row < TILE_ROWS; row++) {
                int32_t bits;
                memcpy(&bits, &rows[row][i], sizeof bits);
                __m256i pair = _mm256_set1_epi32(bits);
                left[row] = _mm256_add_epi32(left[row], _mm256_madd_epi16(left_pairs, pair));
                right[row] = _mm256_add_epi32(right[row], _mm256_madd_epi16(right_pairs, pair));
                __asm__ volatile("" : "+x"(left[row]), "+x"(right[row])); /* No spilling. */
            }
        }
        UNROLL for (int row = 0; row < TILE_ROWS; row++) {
            __m256 scale = splat8(scales[row]);
            store8(&out[row][column], _mm256_mul_ps(_mm256_cvtepi32_ps(left[row]), scale));
            store8(&out[row][column + LANES], _mm256_mul_ps(_mm256_cvtepi32_ps(right[row]), scale));
        }
    }
}

/* The unit in which the longest of these rows has the length FULL_SCALE. */
AVX2 static float unit_for(block_row *rows, int count) {
    float longest = 1e-12f;
    for (int row = 0; row < count; row++) {
        __m256 squares = splat8(0);
        UNROLL for (int i = 0; i < BLOCK; i += LANES)
            squares = _mm256_fmadd_ps(load8(&rows[row][i]), load8(&rows[row][i]), squares);
        float square = sum8(squares);
        if (square > longest) longest = square;
    }
    return sqrtf(longest) / FULL_SCALE;
}

/* `count` is a multiple of PANEL. */
AVX2 static void to_shorts(const float *values, int count, float unit, int16_t *out) {
    __m256 factor = splat8(1 / unit);
    for (int i = 0; i < count; i += 2 * LANES) {
        __m256i low = _mm256_cvtps_epi32(_mm256_mul_ps(load8(values + i), factor));
        __m256i high = _mm256_cvtps_epi32(_mm256_mul_ps(load8(values + i + LANES), factor));
        __m256i shorts = _mm256_permute4x64_epi64(_mm256_packs_epi32(low, high), 0xD8);
        _mm256_storeu_si256((__m256i *)(out + i), shorts);
    }
}

/* Keys become columns. Returns their unit. */
AVX2 static float pack_keys(block_row *keys, int n_frames, int16_t *panels) {
    float unit = unit_for(keys, n_frames);
    for (int key = 0; key < n_frames; key++) {
        int16_t shorts[BLOCK];
        to_shorts(keys[key], BLOCK, unit, shorts);
        int16_t *column = panels + key / PANEL * PANEL * BLOCK + key % PANEL * 2;
        UNROLL for (int i = 0; i < BLOCK; i += 2)
            memcpy(column + i * PANEL, shorts + i, 2 * sizeof *shorts);
    }
    return unit;
}

/* Channels become columns, `depth` frames deep. Returns their unit. */
AVX2 static float pack_values(block_row *values, int n_frames, int depth, int16_t *panels) {
    float unit = unit_for(values, n_frames);
    for (int frame = 0; frame < depth; frame += 2) {
        int16_t even[BLOCK], odd[BLOCK] = {0};
        to_shorts(values[frame], BLOCK, unit, even);
        if (frame + 1 < n_frames) to_shorts(values[frame + 1], BLOCK, unit, odd);
        for (int first = 0; first < BLOCK; first += PANEL) {
            int16_t *pairs = panels + first * depth + frame * PANEL;
            for (int i = 0; i < PANEL; i++) {
                pairs[2 * i] = even[first + i];
                pairs[2 * i + 1] = odd[first + i];
            }
        }
    }
    return unit;
}

/* Scores up to TILE_ROWS queries, each plus `bias`, against columns in units of `unit`. */
AVX2 static void score(block_row *queries, int count, const float *bias, const int16_t *panels,
                       int n_panels, float unit, short_row *room, score_row *out) {
    float scales[TILE_ROWS] = {0};
    for (int row = 0; row < count; row++) {
        block_row biased;
        UNROLL for (int i = 0; i < BLOCK; i += LANES)
            store8(biased + i, _mm256_add_ps(load8(&queries[row][i]), load8(bias + i)));
        float query_unit = unit_for(&biased, 1);
        to_shorts(biased, BLOCK, query_unit, room[row]);
        scales[row] = query_unit * unit;
    }
    multiply(room, scales, panels, n_panels, BLOCK, out);
}

/* The softmax of the two scores' sum, in weights that add up to about FULL_SCALE. */
AVX2 static void weigh(float *scores, const float *by_position, int n_frames, int16_t *weights) {
    int padded = panels_for(n_frames) * PANEL;
    for (int key = n_frames; key < padded; key++) scores[key] = -INFINITY;
    __m256 best = splat8(-INFINITY), total = splat8(0);
    for (int key = 0; key < padded; key += LANES) {
        store8(scores + key, _mm256_add_ps(load8(scores + key), load8(by_position + key)));
        best = _mm256_max_ps(best, load8(scores + key));
    }
    best = splat8(max8(best));
    for (int key = 0; key < padded; key += LANES) {
        store8(scores + key, exp8(_mm256_sub_ps(load8(scores + key), best)));
        total = _mm256_add_ps(total, load8(scores + key));
    }
    to_shorts(scores, padded, sum8(total) / FULL_SCALE, weights);
}

AVX2 void dt_attend(const dt_conformer_layer *layer, int head, projections in, int n_frames,
                    attention_room room, byte_frames out) {
    int depth = n_frames + n_frames % 2;
    float key_unit = pack_keys(in.keys, n_frames, room.keys);
    float value_unit = pack_values(in.values, n_frames, depth, room.values);
    const int16_t *positions = layer->positions + head * 2 * MAX_FRAMES * BLOCK;

    short_row shorts[TILE_ROWS] = {{0}};
    score_row scores[TILE_ROWS], by_position[TILE_ROWS] = {{0}};
    float mean_scales[TILE_ROWS];
    for (int row = 0; row < TILE_ROWS; row++) mean_scales[row] = value_unit / FULL_SCALE;

    for (int first = 0; first < n_frames; first += TILE_ROWS) {
        int count = n_frames - first < TILE_ROWS ? n_frames - first : TILE_ROWS;
        /* Query q finds key k in row MAX_FRAMES - 1 - q + k of the positions. */
        int lowest = (MAX_FRAMES - first - count) / PANEL * PANEL;
        int first_key = MAX_FRAMES - 1 - first - lowest;
        score(in.queries + first, count, layer->position_bias + head * BLOCK,
              positions + lowest * BLOCK, panels_for(first_key + n_frames), layer->position_scale,
              shorts, by_position);
        score(in.queries + first, count, layer->content_bias + head * BLOCK, room.keys,
              panels_for(n_frames), key_unit, shorts, scores);
        for (int row = 0; row < count; row++)
            weigh(scores[row], by_position[row] + first_key - row, n_frames, shorts[row]);
        multiply(shorts, mean_scales, room.values, BLOCK / PANEL, depth, scores);
        for (int row = 0; row < count; row++)
            dt_quantise_block(scores[row], out, first + row, head);
    }
}

#endif
