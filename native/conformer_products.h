/* Products of int8 activations and int8 weights.
 *
 * Without VNNI, the usual way widens every vpmaddubsw to 32 bits with a second multiplication.
 * Here its results add up in 16 bits for a whole block of inputs, which halves the
 * multiplications. Three things keep that right:
 *
 * - Weights are the unsigned operand, offset by 128. The sums start from minus what the offset
 *   will add, and may wrap on the way, so only the true sum has to fit.
 * - Neighbouring activations add up to at most 128 in size, so vpmaddubsw never saturates.
 * - Each frame and block has its own scale, which limits the length of the activations that
 *   share a sum, and with it that sum. */
#ifndef CONFORMER_PRODUCTS_H
#define CONFORMER_PRODUCTS_H

#include "conformer_vectors.h"
#include "dictate.h"

enum { BLOCK = 128, TILE_ROWS = 6 };

/* BLOCK channels of TILE_ROWS frames. Activations are arrays [frame / TILE_ROWS][block] of it. */
typedef struct {
    _Alignas(64) int8_t values[TILE_ROWS][BLOCK];
    float scales[TILE_ROWS];
    uint32_t narrow_starts[TILE_ROWS]; /* Two 16-bit sums: of channels 0, 1 and 2, 3 modulo 4. */
    int32_t wide_starts[TILE_ROWS];
} byte_tile;

typedef struct {
    byte_tile *tiles;
    int n_blocks;
} byte_frames;

typedef float block_row[BLOCK];

static inline int tiles_for(int n_frames) { return (n_frames + TILE_ROWS - 1) / TILE_ROWS; }

void dt_quantise_block(const float *values, byte_frames into, int frame, int block);

/* Fills out[n_frames] with the outputs of one block of the matrix. */
void dt_multiply_block(dt_kernel kernel, byte_frames inputs, int n_frames, dt_matrix matrix,
                       int block, block_row *out);

#endif
