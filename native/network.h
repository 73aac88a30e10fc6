/* The graph of HMMs that tokens move through, built only where they go.
 *
 * Each row of a layer gets its own copy of the tree, holding only that row's words, so the
 * look-ahead on a node is exact: the best weight of any word below it. Copies join again at a
 * word's last phone, which fans out by the phone that may follow. */
#ifndef DT_NETWORK_H
#define DT_NETWORK_H

#include "dictate.h"
#include "pool.h"

typedef enum {
    NODE_INNER, /* An HMM; `next` is the branch of the following phone. */
    NODE_WORD,  /* No HMM: the word is now known, and `next` is the branch of its last phone,
                 * whose senones these are if silence follows. */
    NODE_LAST   /* An HMM of a last phone; `next` is its ending. */
} node_kind;

typedef struct {
    float gain;   /* The change in look-ahead on entering. */
    int32_t slot; /* Its place among the active HMMs, or NONE. The search owns this. */
    int32_t next;
    uint16_t senones[DT_STATES];
    uint8_t phone, kind;
} node;

typedef enum {
    BRANCH_TREE, /* Arcs low..high of a copy, alike before the phone at `depth`. They share that
                  * too if it is their first, or if senones depend on the phone to the right. */
    BRANCH_ROOT, /* The tree branch `low`, at depth 0, after the phone `left`. */
    BRANCH_FAN   /* The last phone of entry `low`, after `left`, that leads to state `high`. */
} branch_kind;

/* The nodes that stand for one phone, in descending order of gain. */
typedef struct {
    int32_t first_node; /* NONE until expanded. */
    int32_t n_nodes;
    int32_t copy, low, high;
    uint16_t depth;
    uint8_t kind, left;
} branch;

typedef struct {
    int32_t layer, target;
    int32_t first_root; /* Its roots, one for each bit of first_phones. */
    uint64_t first_phones;
} tree_copy;

typedef struct {
    int32_t branch;
    float look_ahead;
} root;

/* A route, with its row's copy of the tree. */
typedef struct {
    int32_t copy;
    float weight;
} way;

/* What may follow a language state. */
typedef struct {
    int32_t state, first_way, n_ways;
    float final_weight;
} outlook;

/* A word as it ends, before any of a set of phones. */
typedef struct {
    uint64_t next_phones;
    int32_t layer, entry, outlook;
    float look_ahead; /* Into the next word; taken off again as this one ends. */
    uint8_t context;  /* What the next word has to its left. */
} ending;

typedef struct {
    const dt_topology *topology;
    const dt_language *language;
    float word_bonus;
    POOL(node) nodes;
    POOL(branch) branches;
    POOL(tree_copy) copies;
    POOL(root) roots;
    POOL(way) ways;
    POOL(outlook) outlooks;
    POOL(ending) endings;
    table copy_index, outlook_index, root_index, fan_index;
} network;

void network_reset(network *net, const dt_topology *topology, const dt_language *language,
                   float word_bonus);
void network_release(network *net);

/* These give NONE or false if memory is short. Each may move any pool. */
bool network_expand(network *net, int32_t branch_index);
int32_t network_root_branch(network *net, int32_t tree_branch, uint8_t left);
int32_t network_start(network *net, int32_t state); /* An ending, of no word, for a phrase. */

/* The language weight of the word of `to` after `from`; -infinity if it cannot follow. */
float network_weight(const network *net, const ending *from, const ending *to);

static inline const uint16_t *senones_at(const dt_topology *topology, int position, int phone,
                                         int left, int right) {
    int n = topology->n_phones;
    size_t index = (size_t)((position * n + phone) * n + left) * n + topology->contexts[right];
    return topology->senones + index * DT_STATES;
}

static inline uint64_t phone_bit(int phone) { return (uint64_t)1 << phone; }

#endif
