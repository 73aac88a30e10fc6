/* Bounds the memory of a long phrase, by forgetting the parts of the network that no token is in.
 *
 * What is kept becomes unexpanded again. A token that comes later may then get a twin of an HMM
 * that is still active, which costs a little work and changes no path's score. */
#include <string.h>

#include "search.h"

typedef struct {
    network old, *net;
    int32_t *branch_places, *ending_places; /* [old index]: the new one, or NONE. */
} compaction;

/* These two update an index in place. */
static bool keep_branch(compaction *work, int32_t *index) {
    int32_t *place = &work->branch_places[*index];
    if (*place == NONE) {
        if (!RESERVE(work->net->branches, 1)) return false;
        *place = work->net->branches.count;
        APPEND(work->net->branches) = work->old.branches.at[*index];
        work->net->branches.at[*place].first_node = NONE;
    }
    *index = *place;
    return true;
}

static bool keep_ending(compaction *work, int32_t *index) {
    int32_t *place = &work->ending_places[*index];
    if (*place == NONE) {
        if (!RESERVE(work->net->endings, 1)) return false;
        *place = work->net->endings.count;
        APPEND(work->net->endings) = work->old.endings.at[*index];
    }
    *index = *place;
    return true;
}

/* Only branches of the tree are reached from here, and those refer to no other branch. */
static bool keep_what_is_used(compaction *work, dt_search *search) {
    network *net = work->net;
    if (!RESERVE(net->nodes, search->active.count)) return false;
    for (int32_t i = 0; i < search->active.count; i++) {
        node kept = work->old.nodes.at[search->active.at[i].node];
        if (!(kept.kind == NODE_INNER ? keep_branch : keep_ending)(work, &kept.next)) return false;
        search->active.at[i].node = net->nodes.count;
        APPEND(net->nodes) = kept;
    }
    for (int32_t i = 0; i < search->crossings.count; i++)
        if (!keep_branch(work, &search->crossings.at[i].branch)) return false;
    for (int32_t i = 0; i < net->roots.count; i++)
        if (!keep_branch(work, &net->roots.at[i].branch)) return false;
    for (int32_t i = 0; i < search->marks.count; i++)
        if (search->marks.at[i].ending != NONE && !keep_ending(work, &search->marks.at[i].ending))
            return false;
    return true;
}

bool search_compact(dt_search *search) {
    network *net = &search->net;
    size_t n_places = (size_t)net->branches.count + (size_t)net->endings.count;
    int32_t *places = malloc(n_places * sizeof *places);
    if (!places) return false;
    memset(places, 0xFF, n_places * sizeof *places); /* All NONE. */
    compaction work = {*net, net, places, places + net->branches.count};

    memset(&net->nodes, 0, sizeof net->nodes);
    memset(&net->branches, 0, sizeof net->branches);
    memset(&net->endings, 0, sizeof net->endings);
    table_clear(&net->root_index);
    table_clear(&net->fan_index);
    bool kept = keep_what_is_used(&work, search);

    free(work.old.nodes.at);
    free(work.old.branches.at);
    free(work.old.endings.at);
    free(places);
    return kept;
}
