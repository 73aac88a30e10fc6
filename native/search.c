/* Frame-synchronous token passing. */
#include "search.h"

#include <math.h>
#include <string.h>

enum { HISTOGRAM_BINS = 256 };

/* What the tokens that cross into a new phone need to know about the frame. */
typedef struct {
    const float *scores;
    float shift; /* Moves the last frame's scores to this one's offset. */
    float floor; /* The last frame's pruning threshold. */
} frame_view;

dt_search *dt_search_new(void) { return calloc(1, sizeof(dt_search)); }

void dt_search_free(dt_search *search) {
    if (!search) return;
    network_release(&search->net);
    free(search->active.at);
    free(search->crossings.at);
    free(search->marks.at);
    free(search->steps.at);
    free(search);
}

dt_status dt_search_begin(dt_search *search, const dt_topology *topology,
                          const dt_language *language, const dt_options *options) {
    if (topology->n_phones > DT_MAX_PHONES || topology->first_exit < 0 ||
        language->n_starts < 1 || options->max_active < 1 ||
        !(options->beam_nats > 0) || !(options->acoustic_scale > 0))
        return DT_BAD_ARGUMENT;
    network_reset(&search->net, topology, language, options->word_bonus);
    search->options = *options;
    search->counters = (dt_counters){0};
    search->active.count = search->crossings.count = search->marks.count = 0;
    search->first_word_end = 0;
    search->offset = search->best = 0;
    search->beam_nats = options->beam_nats;

    const float *transition = topology->transitions;
    for (int phone = 0; phone < topology->n_phones; phone++)
        for (int state = 0; state < DT_STATES; state++) {
            search->transitions[phone][state].stay = options->acoustic_scale * *transition++;
            search->transitions[phone][state].leave = options->acoustic_scale * *transition++;
        }

    for (int32_t i = 0; i < language->n_starts; i++) {
        int32_t start = network_start(&search->net, language->starts[i]);
        if (start == NONE || !RESERVE(search->marks, 1)) return DT_NO_MEMORY;
        APPEND(search->marks) = (mark){.previous = NONE, .ending = start};
    }
    return DT_OK;
}

/* Also if either is NaN, so that a damaged model's tokens are dropped rather than all kept. */
static bool is_below(float score, float floor) { return !(score >= floor); }

static float best_state(const active_hmm *hmm) {
    return larger(hmm->scores[0], larger(hmm->scores[1], hmm->scores[2]));
}

/* Room for the mark must have been reserved. */
static int32_t mark_state(dt_search *search, const active_hmm *hmm, int state, int32_t previous) {
    APPEND(search->marks) = (mark){.frame = (int32_t)search->counters.frames, .previous = previous,
                                   .ending = NONE,
                                   .hmm = {hmm->senones[state], hmm->phone, (uint8_t)state}};
    return search->marks.count - 1;
}

/* Moves the tokens inside each HMM, and gives the best score. `traced` is a constant at each
 * call, so that the usual loop has no branches. */
static inline float step_inside(dt_search *search, frame_view frame, bool traced) {
    float scale = search->options.acoustic_scale, best = -INFINITY;
    for (int32_t i = 0, count = search->active.count; i < count; i++) {
        active_hmm *hmm = &search->active.at[i];
#pragma GCC unroll 3
        for (int state = DT_STATES - 1; state >= 0; state--) {
            float score = hmm->scores[state] + search->transitions[hmm->phone][state].stay;
            if (state > 0) {
                float moved =
                    hmm->scores[state - 1] + search->transitions[hmm->phone][state - 1].leave;
                int moves = moved > score;
                hmm->marks[state] = hmm->marks[state - moves];
                if (traced && moves)
                    hmm->marks[state] = mark_state(search, hmm, state, hmm->marks[state]);
                score = larger(moved, score);
            }
            hmm->scores[state] = score + (frame.shift + scale * frame.scores[hmm->senones[state]]);
        }
        best = larger(best, best_state(hmm));
    }
    return best;
}

/* Whether a token of the last frame would be outside the beam on entering this senone. */
static bool is_hopeless(const dt_search *search, const frame_view *frame, float score, int senone) {
    score += frame->shift + search->options.acoustic_scale * frame->scores[senone];
    return is_below(score, search->best - search->beam_nats);
}

/* Offers a token of the last frame to the first state of each HMM of a branch. */
static bool enter_branch(dt_search *search, const frame_view *frame, crossing token) {
    network *net = &search->net;
    if (net->branches.at[token.branch].first_node == NONE && !network_expand(net, token.branch))
        return false;
    int32_t first = net->branches.at[token.branch].first_node;
    int32_t end = first + net->branches.at[token.branch].n_nodes;
    for (int32_t index = first; index < end; index++) {
        node *child = &net->nodes.at[index];
        float score = token.score + child->gain;
        if (is_below(score, frame->floor)) break;
        bool has_own_senones = child->kind != NODE_WORD || !net->topology->depends_on_right;
        if (has_own_senones && is_hopeless(search, frame, score, child->senones[0])) continue;
        if (child->kind == NODE_WORD) {
            if (!enter_branch(search, frame, (crossing){score, token.mark, child->next}))
                return false;
            continue;
        }
        score += frame->shift + search->options.acoustic_scale * frame->scores[child->senones[0]];
        if (child->slot == NONE) {
            if (!RESERVE(search->active, 1)) return false;
            child->slot = search->active.count;
            APPEND(search->active) = (active_hmm){
                .scores = {-INFINITY, -INFINITY, -INFINITY}, .node = index,
                .senones = {child->senones[0], child->senones[1], child->senones[2]},
                .phone = child->phone, .kind = child->kind};
        }
        active_hmm *hmm = &search->active.at[child->slot];
        if (score <= hmm->scores[0]) continue;
        hmm->scores[0] = score;
        hmm->marks[0] = token.mark;
        search->best = larger(search->best, score);
        if (search->options.trace_states) {
            if (!RESERVE(search->marks, 1)) return false;
            hmm->marks[0] = mark_state(search, hmm, 0, token.mark);
        }
    }
    return true;
}

/* Building a root costs far more than this look at its sound. */
static bool is_hopeless_start(const dt_search *search, const frame_view *frame, float score,
                              int phone, int left) {
    const dt_topology *topology = search->net.topology;
    if (topology->depends_on_right) return false;
    return is_hopeless(search, frame, score, *senones_at(topology, DT_FIRST, phone, left, 0)) &&
           is_hopeless(search, frame, score, *senones_at(topology, DT_ALONE, phone, left, 0));
}

static bool enter_next_words(dt_search *search, const frame_view *frame, int32_t mark_index) {
    network *net = &search->net;
    mark word_end = search->marks.at[mark_index];
    ending word = net->endings.at[word_end.ending];
    outlook after = net->outlooks.at[word.outlook];
    for (int32_t i = 0; i < after.n_ways; i++) {
        way onward = net->ways.at[after.first_way + i];
        tree_copy copy = net->copies.at[onward.copy];
        int32_t root_index = copy.first_root;
        for (uint64_t phones = copy.first_phones; phones; phones &= phones - 1) {
            int phone = __builtin_ctzll(phones);
            root first = net->roots.at[root_index++];
            if (!(word.next_phones & phone_bit(phone))) continue;
            float score = word_end.score + onward.weight + first.look_ahead;
            if (is_below(score, frame->floor) ||
                is_hopeless_start(search, frame, score, phone, word.context))
                continue;
            int32_t branch_index = network_root_branch(net, first.branch, word.context);
            if (branch_index == NONE ||
                !enter_branch(search, frame, (crossing){score, mark_index, branch_index}))
                return false;
        }
    }
    return true;
}

/* The widest beam, up to the option's, that about max_active HMMs fit in. */
static float affordable_beam(const dt_search *search) {
    float widest = search->options.beam_nats;
    if (search->active.count <= search->options.max_active) return widest;
    int32_t histogram[HISTOGRAM_BINS + 1] = {0}, kept = 0;
    float bins_per_nat = HISTOGRAM_BINS / widest;
    for (int32_t i = 0; i < search->active.count; i++) {
        float bin = (search->best - best_state(&search->active.at[i])) * bins_per_nat;
        histogram[bin >= 0 && bin < HISTOGRAM_BINS ? (int)bin : HISTOGRAM_BINS]++;
    }
    int bins = 0;
    while (bins < HISTOGRAM_BINS && kept < search->options.max_active) kept += histogram[bins++];
    return (float)bins / bins_per_nat;
}

/* Drops the HMMs outside the beam, and collects the tokens that leave the others. */
static bool prune_and_leave(dt_search *search) {
    search->crossings.count = 0;
    search->first_word_end = search->marks.count;
    if (!RESERVE(search->crossings, search->active.count) ||
        !RESERVE(search->marks, search->active.count))
        return false;
    search->beam_nats = affordable_beam(search);
    float floor = search->best - search->beam_nats;
    float word_floor = search->best - search->options.word_beam_nats;
    node *nodes = search->net.nodes.at;
    int first_exit = search->net.topology->first_exit;

    for (int32_t slot = search->active.count - 1; slot >= 0; slot--) {
        active_hmm *hmm = &search->active.at[slot];
        if (is_below(best_state(hmm), floor)) {
            const active_hmm *last = &search->active.at[--search->active.count];
            nodes[last->node].slot = slot;
            nodes[hmm->node].slot = NONE;
            *hmm = *last;
            continue;
        }
        int state = DT_STATES - 1;
        float score = hmm->scores[state] + search->transitions[hmm->phone][state].leave;
        for (int earlier = DT_STATES - 2; earlier >= first_exit; earlier--) {
            float left = hmm->scores[earlier] + search->transitions[hmm->phone][earlier].leave;
            state = left >= score ? earlier : state;
            score = larger(left, score);
        }
        if (is_below(score, floor)) continue;
        if (hmm->kind == NODE_INNER) {
            APPEND(search->crossings) = (crossing){score, hmm->marks[state], nodes[hmm->node].next};
        } else if (score >= word_floor) {
            const node *ended = &nodes[hmm->node];
            APPEND(search->marks) =
                (mark){.frame = (int32_t)search->counters.frames, .previous = hmm->marks[state],
                       .ending = ended->next, .score = score - ended->gain};
        }
    }
    return true;
}

/* The best tokens go first, which raises the bar for the rest. Entering twice changes nothing. */
static bool enter_best_first(dt_search *search, const frame_view *frame, int32_t end_of_word_ends) {
    int32_t best = 0;
    for (int32_t i = 1; i < search->crossings.count; i++)
        if (search->crossings.at[i].score > search->crossings.at[best].score) best = i;
    if (search->crossings.count && !enter_branch(search, frame, search->crossings.at[best]))
        return false;
    best = search->first_word_end;
    for (int32_t i = best + 1; i < end_of_word_ends; i++)
        if (search->marks.at[i].score > search->marks.at[best].score) best = i;
    return best >= end_of_word_ends || enter_next_words(search, frame, best);
}

static bool step_frame(dt_search *search, const float *scores) {
    frame_view frame = {scores, -search->best, search->best - search->beam_nats};
    int32_t end_of_word_ends = search->marks.count;
    search->offset += search->best;
    if (search->options.trace_states) {
        if (!RESERVE(search->marks, (int64_t)DT_STATES * search->active.count)) return false;
        search->best = step_inside(search, frame, true);
    } else {
        search->best = step_inside(search, frame, false);
    }
    if (!enter_best_first(search, &frame, end_of_word_ends)) return false;
    for (int32_t i = 0; i < search->crossings.count; i++)
        if (!enter_branch(search, &frame, search->crossings.at[i])) return false;
    for (int32_t i = search->first_word_end; i < end_of_word_ends; i++)
        if (!enter_next_words(search, &frame, i)) return false;
    if (search->active.count == 0) search->best = 0; /* Nothing could start within the beam. */

    search->counters.frames++;
    if (!prune_and_leave(search)) return false;
    search->counters.active_hmms += search->active.count;
    search->counters.word_ends += search->marks.count - search->first_word_end;
    int32_t idle_nodes = search->net.nodes.count - search->active.count;
    return idle_nodes <= search->options.max_nodes || search_compact(search);
}

dt_status dt_search_advance(dt_search *search, const float *scores, size_t n_frames) {
    if (!search->net.topology || n_frames > (size_t)(INT32_MAX - search->counters.frames))
        return DT_BAD_ARGUMENT;
    for (size_t frame = 0; frame < n_frames; frame++)
        if (!step_frame(search, scores + frame * (size_t)search->net.topology->n_senones))
            return DT_NO_MEMORY;
    return DT_OK;
}

dt_counters dt_search_counters(const dt_search *search) {
    dt_counters counters = search->counters;
    counters.network_nodes = search->net.nodes.count;
    return counters;
}

float search_final_weight(const dt_search *search, const mark *word_end) {
    const network *net = &search->net;
    const ending *word = &net->endings.at[word_end->ending];
    bool before_silence = word->next_phones & phone_bit(net->topology->silence);
    return before_silence ? net->outlooks.at[word->outlook].final_weight : -INFINITY;
}

/* The last mark of the best path, or NONE. */
static int32_t best_mark(const dt_search *search, bool ended, dt_path *path) {
    int32_t found = NONE;
    float best = -INFINITY;
    for (int32_t i = search->first_word_end; ended && i < search->marks.count; i++) {
        float score = search->marks.at[i].score + search_final_weight(search, &search->marks.at[i]);
        if (score > best) best = score, found = i;
    }
    path->complete = found != NONE;
    for (int32_t i = 0; !path->complete && i < search->active.count; i++)
        for (int state = 0; state < DT_STATES; state++) {
            const active_hmm *hmm = &search->active.at[i];
            if (hmm->scores[state] > best) best = hmm->scores[state], found = hmm->marks[state];
        }
    path->score = search->offset + best;
    return found;
}

dt_status dt_search_best(dt_search *search, bool ended, dt_path *path) {
    if (!search->net.topology) return DT_BAD_ARGUMENT;
    const mark *marks = search->marks.at;
    int32_t last = best_mark(search, ended, path), length = 0;
    for (int32_t i = last; i != NONE && marks[i].previous != NONE; i = marks[i].previous) length++;
    if (!RESERVE(search->steps, length)) return DT_NO_MEMORY;
    path->steps = search->steps.at;
    path->n_steps = (size_t)length;

    for (int32_t i = last; length > 0; i = marks[i].previous) {
        dt_step *step = &search->steps.at[--length];
        if (marks[i].ending == NONE) {
            *step = (dt_step){marks[i].frame, NONE, NONE, marks[i].hmm.phone, marks[i].hmm.state,
                              marks[i].hmm.senone};
        } else {
            const ending *word = &search->net.endings.at[marks[i].ending];
            *step = (dt_step){marks[i].frame, word->layer, word->entry, NONE, NONE, NONE};
        }
    }
    return DT_OK;
}
