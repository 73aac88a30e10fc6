/* Beam search for the likeliest graphones of a spelling, one letter at a time. */
#include "dictate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HISTORY = 12, BOUNDARY = 0 };

/* The nodes for a path's last 0, 1, 2 ... graphones, as far as they have children. */
typedef struct {
    int32_t nodes[MAX_HISTORY];
    int32_t length;
} history;

typedef struct {
    double score;
    int32_t parent; /* Its rank one letter earlier. */
    uint8_t graphone;
} step;

typedef struct {
    step *steps; /* Best first. */
    int32_t count, capacity;
} ranking;

/* The first child of `node` that is not below `graphone`, or the end of its children. */
static int32_t find_child(const dt_graphones *model, int32_t node, int32_t graphone) {
    int32_t low = model->child_starts[node], high = model->child_starts[node + 1];
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (model->graphones[middle] < graphone)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static history extended(const dt_graphones *model, const history *past, uint8_t graphone) {
    history next = {.length = 1};
    for (int32_t i = 0; i < past->length && next.length < MAX_HISTORY; i++) {
        int32_t child = find_child(model, past->nodes[i], graphone);
        if (child == model->child_starts[past->nodes[i] + 1] ||
            model->graphones[child] != graphone ||
            model->child_starts[child] == model->child_starts[child + 1])
            break;
        next.nodes[next.length++] = child;
    }
    return next;
}

static void offer(ranking *best, step candidate) {
    if (best->count < best->capacity)
        best->count++;
    else if (candidate.score <= best->steps[best->count - 1].score)
        return;
    int32_t rank = best->count - 1;
    for (; rank > 0 && best->steps[rank - 1].score < candidate.score; rank--)
        best->steps[rank] = best->steps[rank - 1];
    best->steps[rank] = candidate;
}

/* Offers each graphone of `letter` as the next step of one path. */
static void expand(const dt_graphones *model, const history *past, double score, int32_t parent,
                   uint8_t letter, const float *bonuses, ranking *best) {
    int32_t first = model->letter_starts[letter], end = model->letter_starts[letter + 1];
    double probabilities[DT_MAX_GRAPHONES], weight = 1;
    memset(probabilities, 0, (size_t)(end - first) * sizeof *probabilities);
    for (int32_t i = past->length - 1; i >= 0; i--) {
        int32_t node = past->nodes[i];
        for (int32_t child = find_child(model, node, first);
             child < model->child_starts[node + 1] && model->graphones[child] < end; child++)
            probabilities[model->graphones[child] - first] +=
                weight * model->probabilities[model->share_costs[child]];
        weight *= model->probabilities[model->backoff_costs[node]];
    }
    double uniform = weight / (model->child_starts[1] - model->child_starts[0]);
    for (int32_t graphone = first; graphone < end; graphone++) {
        double total = score + log(probabilities[graphone - first] + uniform) + bonuses[graphone];
        offer(best, (step){total, parent, (uint8_t)graphone});
    }
}

dt_status dt_graphones_search(const dt_graphones *model, const uint8_t *letters,
                              const float *bonuses, size_t n_letters, int32_t beam, uint8_t *paths,
                              double *scores) {
    if (beam < 1) return DT_BAD_ARGUMENT;
    size_t width = (size_t)beam;
    step *trellis = calloc(n_letters + 1, width * sizeof *trellis);
    history *histories = calloc(2 * width, sizeof *histories);
    if (!trellis || !histories) {
        free(trellis);
        free(histories);
        return DT_NO_MEMORY;
    }

    histories[0] = extended(model, &(history){.length = 1}, BOUNDARY);
    scores[0] = 0;
    int32_t n_paths = 1;
    const float no_bonus = 0;
    for (size_t i = 0; i <= n_letters; i++) {
        history *pasts = histories + i % 2 * width, *nexts = histories + (i + 1) % 2 * width;
        ranking best = {trellis + i * width, 0, beam};
        uint8_t letter = i < n_letters ? letters[i] : BOUNDARY;
        const float *bonus = i < n_letters ? bonuses + i * DT_MAX_GRAPHONES : &no_bonus;
        for (int32_t rank = 0; rank < n_paths; rank++)
            expand(model, &pasts[rank], scores[rank], rank, letter, bonus, &best);
        n_paths = best.count;
        for (int32_t rank = 0; rank < n_paths; rank++) {
            step taken = best.steps[rank];
            nexts[rank] = extended(model, &pasts[taken.parent], taken.graphone);
            scores[rank] = taken.score;
        }
    }

    /* Ranks without a path follow the zeroed steps, which gives them valid graphones. */
    for (size_t rank = 0; rank < width; rank++) {
        const step *taken = &trellis[n_letters * width + rank];
        for (size_t i = n_letters; i-- > 0;) {
            taken = &trellis[i * width + (size_t)taken->parent];
            paths[rank * n_letters + i] = taken->graphone;
        }
        if (rank >= (size_t)n_paths) scores[rank] = -INFINITY;
    }
    free(trellis);
    free(histories);
    return DT_OK;
}
