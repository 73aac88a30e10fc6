/* A lattice: an acyclic graph whose links are words. */
#ifndef DT_LATTICE_H
#define DT_LATTICE_H

#include "dictate.h"
#include "pool.h"

/* Links are in topological order: all links into a node come before any link out of it. */
typedef struct {
    int32_t from, to;
    int32_t hypothesis; /* NONE on the links out of the start node and into the end node. */
    float score;
} lattice_link;

enum { START_NODE, END_NODE };

struct dt_lattice {
    POOL(lattice_link) links;
    POOL(dt_hypothesis) hypotheses;
    POOL(int32_t) words; /* [hypothesis]: its layer's word, or NONE for a filler. */
    POOL(dt_step) steps;
    int32_t n_nodes;
    double offset; /* To be added to the score of every path. */
    bool complete;
};

bool lattice_set_posteriors(dt_lattice *lattice, float scale);

#endif
