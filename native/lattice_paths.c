/* What is read from a lattice: word posteriors and the best paths. */
#include <math.h>

#include "lattice.h"

static double log_add(double a, double b) {
    double high = a > b ? a : b, low = a > b ? b : a;
    return low == -INFINITY ? high : high + log1pf(expf((float)(low - high)));
}

bool lattice_set_posteriors(dt_lattice *lattice, float scale) {
    size_t n_nodes = (size_t)lattice->n_nodes;
    double *forward = malloc(2 * n_nodes * sizeof *forward);
    if (!forward) return false;
    double *backward = forward + n_nodes;
    for (size_t i = 0; i < 2 * n_nodes; i++) forward[i] = -INFINITY;
    forward[START_NODE] = backward[END_NODE] = 0;

    for (int32_t i = 0; i < lattice->links.count; i++) {
        lattice_link link = lattice->links.at[i];
        forward[link.to] = log_add(forward[link.to], forward[link.from] + scale * link.score);
    }
    for (int32_t i = lattice->links.count - 1; i >= 0; i--) {
        lattice_link link = lattice->links.at[i];
        double onward = scale * link.score + backward[link.to];
        backward[link.from] = log_add(backward[link.from], onward);
        if (link.hypothesis != NONE)
            lattice->hypotheses.at[link.hypothesis].posterior +=
                expf((float)(forward[link.from] + onward - forward[END_NODE]));
    }
    free(forward);
    return true;
}

const dt_hypothesis *dt_lattice_hypotheses(const dt_lattice *lattice, size_t *count) {
    *count = (size_t)lattice->hypotheses.count;
    return lattice->hypotheses.at;
}

/* One of the best ways to reach a node. */
typedef struct {
    uint64_t words; /* A hash of the words on the way. */
    float score;
    int32_t link, rank; /* The last link, and which way to its source. */
} arrival;

/* Keeps arrivals[wanted] sorted by score, with no two of the same words. */
static void offer(arrival *arrivals, int32_t wanted, arrival offered) {
    int32_t place = 0;
    while (place < wanted - 1 && arrivals[place].score > -INFINITY &&
           arrivals[place].words != offered.words)
        place++;
    if (offered.score <= arrivals[place].score) return;
    for (; place > 0 && arrivals[place - 1].score < offered.score; place--)
        arrivals[place] = arrivals[place - 1];
    arrivals[place] = offered;
}

static uint64_t with_word(const dt_lattice *lattice, uint64_t words, int32_t hypothesis) {
    if (hypothesis == NONE || lattice->words.at[hypothesis] == NONE) return words;
    uint64_t layer = (uint64_t)lattice->hypotheses.at[hypothesis].layer;
    words = (words ^ (layer << 32 | (uint32_t)lattice->words.at[hypothesis])) * 0x9E3779B97F4A7C15u;
    return words ^ words >> 29;
}

/* Appends the steps of the path that ends with `last`. */
static bool trace_back(dt_lattice *lattice, const arrival *arrivals, int32_t wanted, arrival last) {
    int32_t first = lattice->steps.count;
    while (last.link != NONE) {
        lattice_link link = lattice->links.at[last.link];
        last = arrivals[(size_t)link.from * wanted + last.rank];
        if (link.hypothesis == NONE) continue;
        if (!RESERVE(lattice->steps, 1)) return false;
        dt_hypothesis word = lattice->hypotheses.at[link.hypothesis];
        APPEND(lattice->steps) = (dt_step){word.end_frame, word.layer, word.entry, NONE, NONE, NONE};
    }
    for (int32_t low = first, high = lattice->steps.count - 1; low < high; low++, high--) {
        dt_step swapped = lattice->steps.at[low];
        lattice->steps.at[low] = lattice->steps.at[high];
        lattice->steps.at[high] = swapped;
    }
    return true;
}

dt_status dt_lattice_best(dt_lattice *lattice, int32_t wanted, dt_path *paths, int32_t *found) {
    if (wanted < 1) return DT_BAD_ARGUMENT;
    size_t n_arrivals = (size_t)lattice->n_nodes * wanted;
    arrival *arrivals = calloc(n_arrivals, sizeof *arrivals);
    if (!arrivals) return DT_NO_MEMORY;
    for (size_t i = 0; i < n_arrivals; i++) arrivals[i].score = -INFINITY;
    arrivals[START_NODE] = (arrival){.link = NONE};

    for (int32_t i = 0; i < lattice->links.count; i++) {
        lattice_link link = lattice->links.at[i];
        const arrival *from = arrivals + (size_t)link.from * wanted;
        for (int32_t rank = 0; rank < wanted && from[rank].score > -INFINITY; rank++)
            offer(arrivals + (size_t)link.to * wanted, wanted,
                  (arrival){with_word(lattice, from[rank].words, link.hypothesis),
                            from[rank].score + link.score, i, rank});
    }

    const arrival *ends = arrivals + (size_t)END_NODE * wanted;
    lattice->steps.count = 0;
    bool traced = RESERVE(lattice->steps, 1); /* So that even an empty path has an address. */
    for (*found = 0; traced && *found < wanted && ends[*found].score > -INFINITY; ++*found) {
        int32_t first = lattice->steps.count;
        traced = trace_back(lattice, arrivals, wanted, ends[*found]);
        paths[*found] = (dt_path){NULL, (size_t)(lattice->steps.count - first),
                                  lattice->offset + ends[*found].score, lattice->complete};
    }
    free(arrivals);
    if (!traced) return DT_NO_MEMORY;
    /* Only now, as the steps could move while they grew. */
    for (int32_t i = 0; i < *found; i++)
        paths[i].steps = i ? paths[i - 1].steps + paths[i - 1].n_steps : lattice->steps.at;
    return DT_OK;
}
