/* Forward-backward over a graph of phones, for lattice-free MMI.
 *
 * Eight sequences go through the graph together, one in each lane of a vector. Probabilities are
 * rescaled in each frame rather than kept as logarithms. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "dictate.h"

enum { LANES = 8 };

typedef float floats __attribute__((vector_size(4 * LANES), aligned(4)));

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    const dt_phone_graph *graph;
    size_t n_frames, n_lanes;
    const float *likelihoods; /* These three start at the first lane's sequence. */
    float *posteriors;
    double *log_totals;
    floats *before, *entering; /* [frame][state]: mass in it beforehand, and arriving by arcs. */
    floats *scales;            /* [frame] */
    floats *mass, *next_mass;  /* [state] */
    floats *heard, *occupied;  /* [senone], in one frame */
} pass;

/* Spare lanes repeat the last sequence. */
INLINE void read_frame(const pass *p, size_t frame) {
    size_t n_senones = (size_t)p->graph->n_senones;
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t sequence = lane < p->n_lanes ? lane : p->n_lanes - 1;
        const float *row = p->likelihoods + (sequence * p->n_frames + frame) * n_senones;
        for (size_t senone = 0; senone < n_senones; senone++) p->heard[senone][lane] = row[senone];
    }
}

INLINE void sweep_forward(const pass *p) {
    const dt_phone_graph *g = p->graph;
    size_t n_states = (size_t)g->n_states;
    floats scale = (floats){0} + 1;
    for (size_t state = 0; state < n_states; state++) p->mass[state] = scale * g->opening[state];
    for (size_t frame = 0; frame < p->n_frames; frame++) {
        floats *before = p->before + frame * n_states, total = {0};
        for (size_t state = 0; state < n_states; state++)
            before[state] = p->mass[state] * scale + g->leak * g->opening[state];
        read_frame(p, frame);
        for (size_t state = 0; state < n_states; state++) {
            floats sum = {0};
            for (int32_t arc = g->arc_starts[state]; arc < g->arc_starts[state + 1]; arc++)
                sum += before[g->arc_sources[arc]] * g->arc_chances[arc];
            p->entering[frame * n_states + state] = sum;
            total += p->mass[state] = sum * p->heard[g->senones[2 * state]] +
                                      before[state] * p->heard[g->senones[2 * state + 1]];
        }
        p->scales[frame] = scale = 1 / total;
        for (size_t lane = 0; lane < p->n_lanes; lane++) p->log_totals[lane] += log(total[lane]);
    }
}

INLINE void sweep_backward(const pass *p) {
    const dt_phone_graph *g = p->graph;
    size_t n_states = (size_t)g->n_states, n_senones = (size_t)g->n_senones;
    floats *after = p->mass, *earlier = p->next_mass, leaked = (floats){0} + 1;
    memset(after, 0, n_states * sizeof *after);
    for (size_t frame = p->n_frames; frame-- > 0;) {
        read_frame(p, frame);
        memset(p->occupied, 0, n_senones * sizeof *p->occupied);
        memset(earlier, 0, n_states * sizeof *earlier);
        for (size_t state = 0; state < n_states; state++) {
            const uint16_t *senones = g->senones + 2 * state;
            floats onward = (after[state] + leaked) * p->scales[frame];
            floats entered = onward * p->heard[senones[0]], stayed = onward * p->heard[senones[1]];
            p->occupied[senones[0]] += entered * p->entering[frame * n_states + state];
            p->occupied[senones[1]] += stayed * p->before[frame * n_states + state];
            earlier[state] += stayed;
            for (int32_t arc = g->arc_starts[state], end = g->arc_starts[state + 1]; arc < end; arc++)
                earlier[g->arc_sources[arc]] += entered * g->arc_chances[arc];
        }
        leaked = (floats){0};
        for (size_t state = 0; state < n_states; state++)
            leaked += earlier[state] * (g->leak * g->opening[state]);
        floats *spent = after;
        after = earlier, earlier = spent;
        for (size_t lane = 0; lane < p->n_lanes; lane++) {
            float *row = p->posteriors + (lane * p->n_frames + frame) * n_senones;
            for (size_t senone = 0; senone < n_senones; senone++)
                row[senone] = p->occupied[senone][lane];
        }
    }
}

static void sweep_portably(const pass *p) { sweep_forward(p), sweep_backward(p); }

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static void sweep_avx2(const pass *p) {
    sweep_forward(p), sweep_backward(p);
}
#endif

static void sweep(const pass *p) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        sweep_avx2(p);
        return;
    }
#endif
    sweep_portably(p);
}

dt_status dt_phone_graph_sum(const dt_phone_graph *graph, const float *likelihoods,
                             size_t n_sequences, size_t n_frames, double *log_totals,
                             float *posteriors) {
    if (graph->n_states < 1 || graph->n_senones < 1) return DT_BAD_ARGUMENT;
    size_t n_states = (size_t)graph->n_states, n_senones = (size_t)graph->n_senones;
    floats *memory = calloc(2 * (n_frames + 1) * n_states + n_frames + 2 * n_senones, sizeof(floats));
    if (!memory) return DT_NO_MEMORY;
    pass p = {.graph = graph, .n_frames = n_frames, .before = memory};
    p.entering = p.before + n_frames * n_states;
    p.scales = p.entering + n_frames * n_states;
    p.mass = p.scales + n_frames;
    p.next_mass = p.mass + n_states;
    p.heard = p.next_mass + n_states;
    p.occupied = p.heard + n_senones;
    for (size_t i = 0; i < n_sequences; i++) log_totals[i] = 0;
    for (size_t first = 0; first < n_sequences; first += LANES) {
        p.n_lanes = n_sequences - first < LANES ? n_sequences - first : LANES;
        p.likelihoods = likelihoods + first * n_frames * n_senones;
        p.posteriors = posteriors + first * n_frames * n_senones;
        p.log_totals = log_totals + first;
        sweep(&p);
    }
    free(memory);
    return DT_OK;
}
