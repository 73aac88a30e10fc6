/* One head of self-attention with relative positions, in 16-bit integers. */
#ifndef CONFORMER_ATTENTION_H
#define CONFORMER_ATTENTION_H

#include "conformer_products.h"

enum { KEYS_PER_PANEL = 16 };

/* One worker's room. Each array holds n_frames, rounded up to KEYS_PER_PANEL, times BLOCK. */
typedef struct {
    int16_t *keys, *values;
} attention_room;

typedef struct {
    block_row *queries, *keys, *values; /* [frame] */
} projections;

/* Writes block `head` of every frame of `out`. */
void dt_attend(const dt_conformer_layer *layer, int head, projections in, int n_frames,
               attention_room room, byte_frames out);

#endif
