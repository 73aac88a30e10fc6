/* Builds a lattice from the word ends that a search recorded, and rescores it on the way.
 *
 * The search keeps one predecessor for each word. Here a word is joined to every word that ended
 * as it began and that can come before its first phone. Such a link reuses the word's acoustic
 * score, though the left context may differ, so it is never allowed to beat the search's own. */
#include "lattice.h"

#include <math.h>

#include "search.h"

typedef struct {
    int32_t from, to; /* Marks. `to` is NONE for the end of the phrase. */
    float score;
} join;

/* A lattice node: a mark, split by the word before its own as the trigram requires. */
typedef struct {
    int32_t earlier_word;
    int32_t context; /* In the trigram, or NONE. */
    float forward;
} split;

typedef struct {
    float slack; /* How far the best path through the mark is below the best of all. */
    int32_t first_split, n_splits;
} mark_summary;

typedef struct {
    const dt_search *search;
    const dt_trigram *trigram;
    float beam_nats;
    mark_summary *summaries;
    POOL(join) joins; /* From the end of the phrase backwards. */
    POOL(split) splits;
    dt_lattice *lattice;
} builder;

static const ending *ending_at(const builder *build, int32_t mark_index) {
    return &build->search->net.endings.at[build->search->marks.at[mark_index].ending];
}

static int32_t state_at(const builder *build, int32_t mark_index) {
    return build->search->net.outlooks.at[ending_at(build, mark_index)->outlook].state;
}

static int32_t first_mark_of_frame(const dt_search *search, int32_t mark_index) {
    const mark *marks = search->marks.at;
    while (mark_index > 0 && marks[mark_index - 1].frame == marks[mark_index].frame) mark_index--;
    return mark_index;
}

/* ---- Backwards: which words join which ---- */

static bool add_join(builder *build, join added, float slack) {
    if (!(slack <= build->beam_nats)) return true;
    if (!RESERVE(build->joins, 1)) return false;
    APPEND(build->joins) = added;
    build->summaries[added.from].slack = fminf(build->summaries[added.from].slack, slack);
    return true;
}

static float ending_weight(const builder *build, int32_t mark_index) {
    const mark *word_end = &build->search->marks.at[mark_index];
    return build->lattice->complete ? search_final_weight(build->search, word_end) : 0;
}

/* If no path is complete, as when audio stops within a word, the latest word ends serve. */
static bool join_to_end(builder *build) {
    const dt_search *search = build->search;
    const mark *marks = search->marks.at;
    for (int32_t i = search->first_word_end; i < search->marks.count; i++)
        build->lattice->complete |= search_final_weight(search, &marks[i]) > -INFINITY;

    int32_t first = first_mark_of_frame(search, search->marks.count - 1);
    float best = -INFINITY;
    for (int32_t i = first; i < search->marks.count; i++)
        best = larger(best, marks[i].score + ending_weight(build, i));
    for (int32_t i = first; i < search->marks.count; i++) {
        float weight = ending_weight(build, i);
        if (!add_join(build, (join){i, NONE, weight}, best - (marks[i].score + weight)))
            return false;
    }
    return true;
}

static bool join_to_predecessors(builder *build, int32_t to) {
    const network *net = &build->search->net;
    const mark *marks = build->search->marks.at;
    const ending *word = ending_at(build, to);
    const dt_layer *layer = &net->language->layers[word->layer];
    uint64_t first_phone = phone_bit(layer->phones[layer->phone_starts[word->entry]]);
    int32_t chosen = marks[to].previous;
    float chosen_score = marks[chosen].score + network_weight(net, ending_at(build, chosen), word);

    for (int32_t from = first_mark_of_frame(build->search, chosen);
         marks[from].frame == marks[chosen].frame; from++) {
        if (!(ending_at(build, from)->next_phones & first_phone)) continue;
        float score = marks[from].score + network_weight(net, ending_at(build, from), word);
        float loss = larger(chosen_score - score, 0);
        join added = {from, to, marks[to].score - marks[from].score - loss};
        if (!add_join(build, added, build->summaries[to].slack + loss)) return false;
    }
    return true;
}

/* ---- Forwards: split by history, and rescore ---- */

static int32_t find_context(const dt_trigram *trigram, int32_t earlier, int32_t previous) {
    if (!trigram || previous >= trigram->n_words) return NONE;
    return find_sorted(trigram->context_words, trigram->context_starts[previous] + 1,
                       trigram->context_starts[previous + 1], earlier);
}

/* The gain of a word in a context, given its gain in the context that this one backs off to. */
static float gain_in(const dt_trigram *trigram, int32_t context, int32_t word, float shorter) {
    if (context == NONE || word == NONE) return shorter;
    int32_t listed = find_sorted(trigram->words, trigram->word_starts[context],
                                 trigram->word_starts[context + 1], word);
    return listed == NONE ? trigram->context_backoffs[context] + shorter
                          : trigram->word_gains[listed];
}

/* The node of a mark for the given history. A mark's nodes must be made one after another. */
static int32_t split_for(builder *build, int32_t mark_index, int32_t earlier_word) {
    mark_summary *summary = &build->summaries[mark_index];
    int32_t context = find_context(build->trigram, earlier_word, state_at(build, mark_index));
    if (summary->n_splits == 0) summary->first_split = build->splits.count;
    for (int32_t i = summary->first_split; i < build->splits.count; i++)
        if (build->splits.at[i].context == context) return i;
    if (!RESERVE(build->splits, 1)) return NONE;
    APPEND(build->splits) = (split){earlier_word, context, -INFINITY};
    summary->n_splits++;
    return build->splits.count - 1;
}

static bool add_link(builder *build, lattice_link link) {
    if (link.to == NONE || !RESERVE(build->lattice->links, 1)) return false;
    APPEND(build->lattice->links) = link;
    split *nodes = build->splits.at;
    nodes[link.to].forward = larger(nodes[link.to].forward, nodes[link.from].forward + link.score);
    return true;
}

static bool add_hypothesis(builder *build, int32_t mark_index) {
    dt_lattice *lattice = build->lattice;
    if (!RESERVE(lattice->hypotheses, 1) || !RESERVE(lattice->words, 1)) return false;
    const mark *marks = build->search->marks.at;
    const ending *word = ending_at(build, mark_index);
    APPEND(lattice->hypotheses) = (dt_hypothesis){
        word->layer, word->entry, marks[marks[mark_index].previous].frame, marks[mark_index].frame, 0};
    const dt_layer *layer = &build->search->net.language->layers[word->layer];
    APPEND(lattice->words) = word->layer == DT_FILLER_LAYER ? NONE : layer->words[word->entry];
    return true;
}

/* Repeats a join for each history of its first word that is still within the beam. */
static bool add_links(builder *build, join pair) {
    const dt_trigram *trigram = build->trigram;
    bool ends = pair.to == NONE;
    if (!ends && build->summaries[pair.to].n_splits == 0 && !add_hypothesis(build, pair.to))
        return false;
    int32_t layer = ends ? NONE : ending_at(build, pair.to)->layer, rescored_word = NONE;
    if (trigram && ends && build->lattice->complete) rescored_word = trigram->end_word;
    if (trigram && layer == trigram->layer) rescored_word = state_at(build, pair.to);

    int32_t previous = state_at(build, pair.from);
    float pair_gain = 0;
    if (trigram && previous < trigram->n_words)
        pair_gain = gain_in(trigram, trigram->context_starts[previous], rescored_word, 0);

    mark_summary from = build->summaries[pair.from];
    float best = -INFINITY;
    for (int32_t i = 0; i < from.n_splits; i++)
        best = larger(best, build->splits.at[from.first_split + i].forward);
    for (int32_t i = from.first_split; i < from.first_split + from.n_splits; i++) {
        split history = build->splits.at[i];
        if (best - history.forward > build->beam_nats - from.slack) continue;
        float gain = gain_in(trigram, history.context, rescored_word, pair_gain);
        lattice_link link = {i, END_NODE, NONE, pair.score + gain};
        if (!ends) {
            bool is_filler = layer == DT_FILLER_LAYER;
            link.hypothesis = build->lattice->hypotheses.count - 1;
            link.to = split_for(build, pair.to, is_filler ? history.earlier_word : previous);
        }
        if (!add_link(build, link)) return false;
    }
    return true;
}

static bool build_links(builder *build) {
    const dt_search *search = build->search;
    int32_t n_starts = search->net.language->n_starts;
    for (int32_t i = 0; i < search->marks.count; i++) build->summaries[i].slack = INFINITY;
    if (!join_to_end(build)) return false;
    for (int32_t i = search->marks.count - 1; i >= n_starts; i--)
        if (build->summaries[i].slack <= build->beam_nats && !join_to_predecessors(build, i))
            return false;

    if (!RESERVE(build->splits, 2)) return false;
    APPEND(build->splits) = (split){NONE, NONE, 0};         /* START_NODE */
    APPEND(build->splits) = (split){NONE, NONE, -INFINITY}; /* END_NODE */
    for (int32_t i = 0; i < n_starts; i++)
        if (!add_link(build, (lattice_link){START_NODE, split_for(build, i, NONE), NONE, 0}))
            return false;
    for (int32_t i = build->joins.count - 1; i >= 0; i--)
        if (!add_links(build, build->joins.at[i])) return false;
    build->lattice->n_nodes = build->splits.count;
    return true;
}

dt_status dt_lattice_new(const dt_search *search, const dt_trigram *trigram, float beam_nats,
                         float posterior_scale, dt_lattice **out) {
    if (search->marks.count == 0 || search->options.trace_states || !isfinite(beam_nats) ||
        beam_nats < 0)
        return DT_BAD_ARGUMENT;
    builder build = {.search = search, .trigram = trigram, .beam_nats = beam_nats,
                     .summaries = calloc((size_t)search->marks.count, sizeof(mark_summary)),
                     .lattice = calloc(1, sizeof(dt_lattice))};
    bool built = build.summaries && build.lattice && build_links(&build) &&
                 lattice_set_posteriors(build.lattice, posterior_scale);
    free(build.summaries);
    free(build.joins.at);
    free(build.splits.at);
    if (!built) {
        dt_lattice_free(build.lattice);
        return DT_NO_MEMORY;
    }
    build.lattice->offset = search->offset;
    *out = build.lattice;
    return DT_OK;
}

void dt_lattice_free(dt_lattice *lattice) {
    if (!lattice) return;
    free(lattice->links.at);
    free(lattice->hypotheses.at);
    free(lattice->words.at);
    free(lattice->steps.at);
    free(lattice);
}
