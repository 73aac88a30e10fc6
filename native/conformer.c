/* A pass is a fixed sequence of stages. A stage is PARTS independent tasks: shares of the frames
 * for a normalisation, else blocks of channels. Workers take tasks in order, and a task starts
 * once the stage before it is complete, so a worker that comes late or never holds nobody up. */
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "conformer_attention.h"

#ifdef DT_X86

enum { WIDTH = 1024, PARTS = WIDTH / BLOCK, EXPANSION = 4, TAPS = 9, CACHE_LINE = 64 };
enum { PATIENCE_SPINS = 8000 }; /* Some hundred microseconds: longer than a short window's task. */
static const float NORM_EPSILON = 1e-5f;

typedef enum {
    FIRST_NORM, FIRST_UP, FIRST_DOWN,
    ATTENTION_NORM, ATTENTION, ATTENTION_OUT,
    CONVOLUTION_NORM, CONVOLUTION, CONVOLUTION_OUT,
    SECOND_NORM, SECOND_UP, SECOND_DOWN,
    FINAL_NORM, STAGES
} stage;

typedef struct {
    block_row *products[3];
    attention_room attention;
} workbench;

struct dt_conformer_pass {
    const dt_conformer_layer *layers;
    float *frames;
    int n_frames, n_tasks;
    dt_kernel kernel;
    byte_frames normed, mixed, hidden;
    char *memory;
    atomic_int taken, finished, n_workers;
    workbench benches[];
};

AVX2 static void normalise(const float *frame, dt_norm norm, float *out) {
    __m256 sums = splat8(0), squares = splat8(0);
    for (int i = 0; i < WIDTH; i += LANES) sums = _mm256_add_ps(sums, load8(frame + i));
    __m256 mean = splat8(sum8(sums) / WIDTH);
    for (int i = 0; i < WIDTH; i += LANES) {
        __m256 x = _mm256_sub_ps(load8(frame + i), mean);
        squares = _mm256_fmadd_ps(x, x, squares);
    }
    __m256 factor = splat8(1 / sqrtf(sum8(squares) / WIDTH + NORM_EPSILON));
    for (int i = 0; i < WIDTH; i += LANES) {
        __m256 x = _mm256_mul_ps(_mm256_sub_ps(load8(frame + i), mean), factor);
        store8(out + i, _mm256_fmadd_ps(x, load8(norm.gain + i), load8(norm.bias + i)));
    }
}

static int share_start(const dt_conformer_pass *pass, int part) {
    return pass->n_frames * part / PARTS;
}

static void normalise_to_bytes(dt_conformer_pass *pass, dt_norm norm, int part) {
    for (int frame = share_start(pass, part); frame < share_start(pass, part + 1); frame++) {
        float normed[WIDTH];
        normalise(pass->frames + frame * WIDTH, norm, normed);
        for (int block = 0; block < PARTS; block++)
            dt_quantise_block(normed + block * BLOCK, pass->normed, frame, block);
    }
}

static void normalise_in_place(dt_conformer_pass *pass, dt_norm norm, int part) {
    for (int frame = share_start(pass, part); frame < share_start(pass, part + 1); frame++)
        normalise(pass->frames + frame * WIDTH, norm, pass->frames + frame * WIDTH);
}

static block_row *multiply(const dt_conformer_pass *pass, byte_frames inputs, dt_matrix matrix,
                           int block, block_row *out) {
    dt_multiply_block(pass->kernel, inputs, pass->n_frames, matrix, block, out);
    return out;
}

AVX2 static void apply_gates(block_row *signals, block_row *gates, int n_frames) {
    for (int frame = 0; frame < n_frames; frame++)
        for (int i = 0; i < BLOCK; i += LANES)
            store8(&signals[frame][i], gated8(load8(&signals[frame][i]), load8(&gates[frame][i])));
}

static void swish_to_bytes(block_row *rows, int n_frames, byte_frames out, int block) {
    apply_gates(rows, rows, n_frames);
    for (int frame = 0; frame < n_frames; frame++)
        dt_quantise_block(rows[frame], out, frame, block);
}

static void expand(dt_conformer_pass *pass, workbench *bench, dt_matrix up, int part) {
    for (int block = part * EXPANSION; block < (part + 1) * EXPANSION; block++) {
        block_row *rows = multiply(pass, pass->normed, up, block, bench->products[0]);
        swish_to_bytes(rows, pass->n_frames, pass->hidden, block);
    }
}

AVX2 static void add_product(dt_conformer_pass *pass, workbench *bench, byte_frames inputs,
                             dt_matrix matrix, int block) {
    block_row *rows = multiply(pass, inputs, matrix, block, bench->products[0]);
    for (int frame = 0; frame < pass->n_frames; frame++) {
        float *out = pass->frames + frame * WIDTH + block * BLOCK;
        UNROLL for (int i = 0; i < BLOCK; i += LANES)
            store8(out + i, _mm256_add_ps(load8(out + i), load8(&rows[frame][i])));
    }
}

static void attend(dt_conformer_pass *pass, workbench *bench, const dt_conformer_layer *layer,
                   int head) {
    for (int i = 0; i < 3; i++)
        multiply(pass, pass->normed, layer->attention_in, i * PARTS + head, bench->products[i]);
    projections in = {bench->products[0], bench->products[1], bench->products[2]};
    dt_attend(layer, head, in, pass->n_frames, bench->attention, pass->mixed);
}

AVX2 static void convolve(dt_conformer_pass *pass, workbench *bench,
                          const dt_conformer_layer *layer, int block) {
    dt_matrix in = layer->convolution_in;
    block_row *signals = multiply(pass, pass->normed, in, block, bench->products[0]);
    block_row *gates = multiply(pass, pass->normed, in, PARTS + block, bench->products[1]);
    apply_gates(signals, gates, pass->n_frames);

    block_row *filtered = bench->products[1];
    for (int frame = 0; frame < pass->n_frames; frame++) {
        float *out = memcpy(filtered[frame], layer->filter_bias + block * BLOCK, sizeof *filtered);
        for (int tap = 0; tap < TAPS; tap++) {
            int source = frame + tap - TAPS / 2;
            if (source < 0 || source >= pass->n_frames) continue;
            const float *filter = layer->filters + tap * WIDTH + block * BLOCK;
            UNROLL for (int i = 0; i < BLOCK; i += LANES)
                store8(out + i, _mm256_fmadd_ps(load8(&signals[source][i]), load8(filter + i),
                                                load8(out + i)));
        }
    }
    swish_to_bytes(filtered, pass->n_frames, pass->mixed, block);
}

static void run_task(dt_conformer_pass *pass, workbench *bench, int task) {
    const dt_conformer_layer *layer = &pass->layers[task / PARTS / STAGES];
    int part = task % PARTS;
    byte_frames mixed = pass->mixed, hidden = pass->hidden;
    switch ((stage)(task / PARTS % STAGES)) {
    case FIRST_NORM: normalise_to_bytes(pass, layer->first.norm, part); break;
    case FIRST_UP: expand(pass, bench, layer->first.up, part); break;
    case FIRST_DOWN: add_product(pass, bench, hidden, layer->first.down, part); break;
    case ATTENTION_NORM: normalise_to_bytes(pass, layer->attention_norm, part); break;
    case ATTENTION: attend(pass, bench, layer, part); break;
    case ATTENTION_OUT: add_product(pass, bench, mixed, layer->attention_out, part); break;
    case CONVOLUTION_NORM: normalise_to_bytes(pass, layer->convolution_norm, part); break;
    case CONVOLUTION: convolve(pass, bench, layer, part); break;
    case CONVOLUTION_OUT: add_product(pass, bench, mixed, layer->convolution_out, part); break;
    case SECOND_NORM: normalise_to_bytes(pass, layer->second.norm, part); break;
    case SECOND_UP: expand(pass, bench, layer->second.up, part); break;
    case SECOND_DOWN: add_product(pass, bench, hidden, layer->second.down, part); break;
    default: normalise_in_place(pass, layer->final_norm, part);
    }
}

bool dt_conformer_work(dt_conformer_pass *pass, int32_t worker) {
    for (int spins = 0; spins < PATIENCE_SPINS; spins++) {
        int task = pass->taken, finished = pass->finished;
        if (worker >= pass->n_workers || finished == pass->n_tasks) return true;
        if (task == pass->n_tasks || finished < task - task % PARTS) {
            _mm_pause();
        } else if (atomic_compare_exchange_strong(&pass->taken, &task, task + 1)) {
            run_task(pass, &pass->benches[worker], task);
            pass->finished++;
            spins = 0;
        }
    }
    return false;
}

static void *take(char **cursor, size_t size) {
    *cursor += size;
    return *cursor - size;
}

static bool allocate_buffers(dt_conformer_pass *pass, int n_workers) {
    size_t n_tiles = (size_t)tiles_for(pass->n_frames);
    size_t frames_bytes = n_tiles * PARTS * sizeof(byte_tile);
    size_t products_bytes = n_tiles * TILE_ROWS * sizeof(block_row);
    size_t shorts_bytes = (size_t)(pass->n_frames + KEYS_PER_PANEL) * BLOCK * sizeof(int16_t);
    size_t bench_bytes = 3 * products_bytes + 2 * shorts_bytes;
    pass->memory = calloc(CACHE_LINE + (2 + EXPANSION) * frames_bytes + n_workers * bench_bytes, 1);
    if (!pass->memory) return false;

    char *cursor = pass->memory + -(uintptr_t)pass->memory % CACHE_LINE;
    pass->normed = (byte_frames){take(&cursor, frames_bytes), PARTS};
    pass->mixed = (byte_frames){take(&cursor, frames_bytes), PARTS};
    pass->hidden = (byte_frames){take(&cursor, EXPANSION * frames_bytes), EXPANSION * PARTS};
    for (workbench *bench = pass->benches; bench < pass->benches + n_workers; bench++) {
        for (int i = 0; i < 3; i++) bench->products[i] = take(&cursor, products_bytes);
        bench->attention.keys = take(&cursor, shorts_bytes);
        bench->attention.values = take(&cursor, shorts_bytes);
    }
    return true;
}

dt_status dt_conformer_new(const dt_conformer_layer *layers, int32_t n_layers, float *frames,
                           int32_t n_frames, dt_kernel kernel, int32_t n_workers,
                           dt_conformer_pass **out) {
    if (n_layers < 0 || n_frames < 1 || n_frames > DT_CONFORMER_MAX_FRAMES || n_workers < 1 ||
        !dt_kernel_supported(kernel))
        return DT_BAD_ARGUMENT;
    dt_conformer_pass *pass = calloc(1, sizeof *pass + (size_t)n_workers * sizeof(workbench));
    if (!pass) return DT_NO_MEMORY;
    pass->layers = layers;
    pass->frames = frames;
    pass->n_frames = n_frames;
    pass->n_tasks = n_layers * STAGES * PARTS;
    pass->kernel = kernel;
    pass->n_workers = n_workers;
    if (!allocate_buffers(pass, n_workers)) {
        free(pass);
        return DT_NO_MEMORY;
    }
    *out = pass;
    return DT_OK;
}

void dt_conformer_dismiss(dt_conformer_pass *pass, int32_t first_worker) {
    int allowed = pass->n_workers;
    while (first_worker < allowed)
        if (atomic_compare_exchange_weak(&pass->n_workers, &allowed, first_worker)) return;
}

void dt_conformer_free(dt_conformer_pass *pass) {
    if (pass) free(pass->memory);
    free(pass);
}

#else /* No kernel is supported, so no pass can exist. */

dt_status dt_conformer_new(const dt_conformer_layer *layers, int32_t n_layers, float *frames,
                           int32_t n_frames, dt_kernel kernel, int32_t n_workers,
                           dt_conformer_pass **out) {
    (void)layers, (void)n_layers, (void)frames, (void)n_frames, (void)kernel, (void)n_workers;
    *out = NULL;
    return DT_BAD_ARGUMENT;
}

bool dt_conformer_work(dt_conformer_pass *pass, int32_t worker) {
    (void)pass, (void)worker;
    return true;
}

void dt_conformer_dismiss(dt_conformer_pass *pass, int32_t first_worker) {
    (void)pass, (void)first_worker;
}

void dt_conformer_free(dt_conformer_pass *pass) { (void)pass; }

#endif
