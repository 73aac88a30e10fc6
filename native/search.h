/* The state of a search, which the lattice reads. */
#ifndef DT_SEARCH_H
#define DT_SEARCH_H

#include "network.h"

/* A point on a path: the end of a word, the start of the phrase or, when states are traced, the
 * entry into an HMM state. Marks are stored in order of frame. */
typedef struct {
    int32_t frame, previous;
    int32_t ending; /* NONE for an HMM state. */
    union {
        float score; /* Less the offsets of the frames before, and without look-ahead. */
        struct {
            uint16_t senone;
            uint8_t phone, state;
        } hmm;
    };
} mark;

/* An HMM with a token in each state. A token is a score and the last mark on its path. */
typedef struct {
    float scores[DT_STATES];
    int32_t marks[DT_STATES];
    int32_t node;
    uint16_t senones[DT_STATES];
    uint8_t phone, kind;
} active_hmm;

/* A token between two phones of a word. */
typedef struct {
    float score;
    int32_t mark, branch;
} crossing;

struct dt_search {
    network net;
    dt_options options;
    dt_counters counters;
    struct {
        float stay, leave;
    } transitions[DT_MAX_PHONES][DT_STATES];

    POOL(active_hmm) active;
    POOL(crossing) crossings;
    POOL(mark) marks;
    POOL(dt_step) steps;
    int32_t first_word_end; /* The marks from here on are the last frame's word ends. */

    /* Each frame's best score is taken off the next, which keeps floats precise in any length of
     * audio. `offset` is the sum taken off. */
    double offset;
    float best;
    float beam_nats; /* Narrower than the option while there are too many HMMs. */
};

/* What ending the phrase at a word's mark would add to its score; -infinity if it cannot. */
float search_final_weight(const dt_search *search, const mark *word_end);

/* Call between frames. False if memory is short. */
bool search_compact(dt_search *search);

#endif
