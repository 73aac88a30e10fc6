/* Scores tied Gaussian mixtures. Only the best few densities of a codebook count.
 *
 * The code is written once, on the compiler's vector types, and compiled both for the baseline
 * instruction set and for AVX2. */
#include <math.h>
#include <string.h>

#include "dictate.h"
#include "pool.h"

enum { LANES = 8, KEPT = 4, MAX_STREAMS = 4, GROUP = 8 };
enum { BATCH = 32 }; /* Frames that share one pass over the model, which is larger than the cache. */

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t words __attribute__((vector_size(4 * LANES)));
typedef uint16_t halves __attribute__((vector_size(2 * LANES)));

#define INLINE static inline __attribute__((always_inline))

/* The best densities of one codebook and stream in one frame, best first. */
typedef struct {
    float scores[KEPT];
    int32_t densities[KEPT];
} shortlist;

/* Scores GROUP frames, which share each load of the model's terms. */
INLINE void score_densities(const float *polynomial, int n_densities, const float *const *x,
                            int width, float scores[][DT_MAX_DENSITIES]) {
    for (int first = 0; first < n_densities; first += LANES) {
        floats sums[GROUP];
        for (int i = 0; i < GROUP; i++) memcpy(&sums[i], polynomial + first, sizeof *sums);
        for (int dimension = 0; dimension < width; dimension++) {
            const float *terms = polynomial + (1 + 2 * dimension) * n_densities + first;
            floats linear, square;
            memcpy(&linear, terms, sizeof linear);
            memcpy(&square, terms + n_densities, sizeof square);
#pragma GCC unroll 8
            for (int i = 0; i < GROUP; i++)
                sums[i] += (linear + square * x[i][dimension]) * x[i][dimension];
        }
#pragma GCC unroll 8
        for (int i = 0; i < GROUP; i++) memcpy(scores[i] + first, &sums[i], sizeof *sums);
    }
}

/* Ranks without branches. Each score becomes an integer that sorts alike, with its density in the
 * lowest bits, so that all differ and a maximum also says where it was. */
INLINE void choose_best(const float *scores, int n_densities, shortlist *best) {
    int32_t keys[DT_MAX_DENSITIES];
    for (int i = 0; i < n_densities; i++) {
        int32_t bits;
        memcpy(&bits, scores + i, sizeof bits);
        keys[i] = ((bits < 0 ? bits ^ INT32_MAX : bits) & -DT_MAX_DENSITIES) | i;
    }
    int32_t ceiling = INT32_MAX;
    for (int rank = 0; rank < KEPT; rank++) {
        /* Keys at or over the ceiling wrap around to the far end. */
        uint32_t nearest = UINT32_MAX;
        for (int i = 0; i < n_densities; i++) {
            uint32_t distance = (uint32_t)ceiling - 1 - (uint32_t)keys[i];
            nearest = distance < nearest ? distance : nearest;
        }
        ceiling = (int32_t)((uint32_t)ceiling - 1 - nearest);
        best->densities[rank] = ceiling & (DT_MAX_DENSITIES - 1);
        best->scores[rank] = scores[best->densities[rank]];
    }
}

/* The natural logarithm of positive, normal values, to about 1e-5. */
INLINE void take_log(floats *values) {
    const uint32_t sqrt_half = 0x3F3504F3; /* Unsigned, so that other values merely wrap. */
    ints exponents = (ints)((words)*values - sqrt_half) >> 23;
    floats mantissas = (floats)((words)*values - ((words)exponents << 23));
    floats z = (mantissas - 1) / (mantissas + 1), z2 = z * z;
    *values = __builtin_convertvector(exponents, floats) * 0.69314718f +
              z * (2 + z2 * (2.0f / 3 + z2 * (2.0f / 5)));
}

/* Mixes the shortlists of a codebook, one for each stream, into the scores of its senones. */
INLINE void score_senones(const dt_mixtures *model, int codebook, const shortlist *lists,
                          const float *stream_bests, float *scores) {
    int first = model->senone_starts[codebook], count = model->senone_starts[codebook + 1] - first;
    int n_densities = model->n_densities;
    const uint16_t *weights = model->weights + (size_t)first * model->n_streams * n_densities;
    const uint16_t *rows[MAX_STREAMS][KEPT];
    float likelihoods[MAX_STREAMS][KEPT], scale = 0;
    for (int stream = 0; stream < model->n_streams; stream++) {
        float floor = stream_bests[stream] - model->floor_nats;
        float top = larger(lists[stream].scores[0], floor);
        scale += top - stream_bests[stream];
        for (int rank = 0; rank < KEPT; rank++) {
            float below = larger(lists[stream].scores[rank], floor) - top;
            likelihoods[stream][rank] = below < 0 ? expf(below) : 1;
            rows[stream][rank] =
                weights + (stream * n_densities + lists[stream].densities[rank]) * count;
        }
    }
    for (int senone = 0; senone < count; senone += LANES) {
        floats product = (floats){0} + 1;
        for (int stream = 0; stream < model->n_streams; stream++) {
            floats sum = {0};
#pragma GCC unroll 4
            for (int rank = 0; rank < KEPT; rank++) {
                halves packed;
                memcpy(&packed, rows[stream][rank] + senone, sizeof packed);
                ints widened = {packed[0], packed[1], packed[2], packed[3],
                                packed[4], packed[5], packed[6], packed[7]};
                sum += (floats)(widened << 16) * likelihoods[stream][rank];
            }
            product *= sum;
        }
        take_log(&product);
        product += scale;
        /* What spills into the next codebook's senones is overwritten when their turn comes. */
        int room = model->n_senones - first - senone;
        if (room >= LANES) memcpy(scores + first + senone, &product, sizeof product);
        else memcpy(scores + first + senone, &product, (size_t)room * sizeof(float));
    }
}

INLINE void score_batch(const dt_mixtures *model, const float *features, int n_frames,
                        shortlist *lists, float *scores) {
    int n_streams = model->n_streams, width = model->stream_width;
    int n_densities = model->n_densities & -LANES; /* Tells the compiler that it is a multiple. */
    float stream_bests[BATCH][MAX_STREAMS];
    for (int frame = 0; frame < n_frames; frame++)
        for (int stream = 0; stream < n_streams; stream++) stream_bests[frame][stream] = -INFINITY;

    const float *polynomial = model->polynomials;
    for (int codebook = 0; codebook < model->n_codebooks; codebook++)
        for (int stream = 0; stream < n_streams; stream++) {
            for (int first = 0; first < n_frames; first += GROUP) {
                float densities[GROUP][DT_MAX_DENSITIES];
                const float *x[GROUP]; /* Spare places repeat the first frame. */
                for (int i = 0; i < GROUP; i++) {
                    int frame = first + i < n_frames ? first + i : first;
                    x[i] = features + (frame * n_streams + stream) * width;
                }
                score_densities(polynomial, n_densities, x, width, densities);
                for (int frame = first; frame < first + GROUP && frame < n_frames; frame++) {
                    shortlist *list = &lists[(codebook * BATCH + frame) * n_streams + stream];
                    choose_best(densities[frame - first], n_densities, list);
                    float *best = &stream_bests[frame][stream];
                    *best = larger(*best, list->scores[0]);
                }
            }
            polynomial += (1 + 2 * width) * n_densities;
        }
    for (int codebook = 0; codebook < model->n_codebooks; codebook++)
        for (int frame = 0; frame < n_frames; frame++)
            score_senones(model, codebook, &lists[(codebook * BATCH + frame) * n_streams],
                          stream_bests[frame], scores + (size_t)frame * model->n_senones);
}

typedef void batch_scorer(const dt_mixtures *, const float *, int, shortlist *, float *);

static void score_batch_portably(const dt_mixtures *model, const float *features, int n_frames,
                                 shortlist *lists, float *scores) {
    score_batch(model, features, n_frames, lists, scores);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static void
score_batch_avx2(const dt_mixtures *model, const float *features, int n_frames, shortlist *lists,
                 float *scores) {
    score_batch(model, features, n_frames, lists, scores);
}
#endif

static batch_scorer *fastest_scorer(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return score_batch_avx2;
#endif
    return score_batch_portably;
}

dt_status dt_mixtures_score(const dt_mixtures *model, const float *features, size_t n_frames,
                            float *scores, bool portable) {
    if (model->n_streams < 1 || model->n_streams > MAX_STREAMS || model->n_densities < LANES ||
        model->n_densities > DT_MAX_DENSITIES || model->n_densities % LANES)
        return DT_BAD_ARGUMENT;
    shortlist *lists = malloc(sizeof *lists * BATCH * model->n_codebooks * model->n_streams);
    if (!lists) return DT_NO_MEMORY;
    batch_scorer *score = portable ? score_batch_portably : fastest_scorer();
    for (size_t first = 0; first < n_frames; first += BATCH)
        score(model, features + first * model->n_streams * model->stream_width,
              n_frames - first < BATCH ? (int)(n_frames - first) : BATCH, lists,
              scores + first * model->n_senones);
    free(lists);
    return DT_OK;
}
