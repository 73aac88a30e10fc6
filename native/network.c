#include "network.h"

#include <math.h>
#include <string.h>

enum { WORD_OVER = -1 };

void network_reset(network *net, const dt_topology *topology, const dt_language *language,
                   float word_bonus) {
    net->topology = topology;
    net->language = language;
    net->word_bonus = word_bonus;
    net->nodes.count = net->branches.count = net->copies.count = net->roots.count = 0;
    net->ways.count = net->outlooks.count = net->endings.count = 0;
    table_clear(&net->copy_index);
    table_clear(&net->outlook_index);
    table_clear(&net->root_index);
    table_clear(&net->fan_index);
}

void network_release(network *net) {
    void *blocks[] = {net->nodes.at,         net->branches.at,     net->copies.at,
                      net->roots.at,         net->ways.at,         net->outlooks.at,
                      net->endings.at,       net->copy_index.slots, net->outlook_index.slots,
                      net->root_index.slots, net->fan_index.slots};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
}

/* ---- Reading the language ---- */

static int phone_at(const dt_layer *layer, int32_t entry, int depth) {
    int32_t index = layer->phone_starts[entry] + depth;
    return index < layer->phone_starts[entry + 1] ? layer->phones[index] : WORD_OVER;
}

/* The end of the arcs from `low` on that have its phone at `depth`; *best is their best weight. */
static int32_t end_of_group(const dt_layer *layer, int32_t low, int32_t high, int depth,
                            float *best) {
    int phone = phone_at(layer, layer->arc_entries[low], depth);
    *best = layer->arc_weights[low];
    if (phone == WORD_OVER) return low + 1; /* Homophones stay apart. */

    /* Reading a phone misses the cache, so this gallops past the end and then bisects. */
    int32_t last = low, step = 1;
    for (bool grows = true; step > 0; step = grows ? 2 * step : step / 2) {
        bool is_alike =
            step < high - last && phone_at(layer, layer->arc_entries[last + step], depth) == phone;
        last += is_alike * step;
        grows &= is_alike;
    }
    float most = *best;
    for (int32_t arc = low + 1; arc <= last; arc++) most = larger(most, layer->arc_weights[arc]);
    *best = most;
    return last + 1;
}

static const dt_route *routes_of(const dt_language *language, int32_t state, int32_t *count,
                                 float *final_weight) {
    const dt_states *run = language->runs;
    for (; state >= run->n_states; run++) state -= run->n_states;
    *count = run->route_starts[state + 1] - run->route_starts[state];
    *final_weight = run->final_weights[state];
    return run->routes + run->route_starts[state];
}

static float arc_weight(const dt_layer *layer, int32_t row, int32_t entry) {
    const int32_t *starts = layer->row_starts;
    int32_t arc = find_sorted(layer->arc_entries, starts[row], starts[row + 1], entry);
    return arc == NONE ? -INFINITY : layer->arc_weights[arc];
}

float network_weight(const network *net, const ending *from, const ending *to) {
    const dt_layer *layer = &net->language->layers[to->layer];
    if (to->layer == DT_FILLER_LAYER)
        return from->outlook == to->outlook ? arc_weight(layer, 0, to->entry) : -INFINITY;

    int32_t target = net->outlooks.at[to->outlook].state, count;
    float best = -INFINITY, final_weight;
    const dt_route *route =
        routes_of(net->language, net->outlooks.at[from->outlook].state, &count, &final_weight);
    for (; count > 0; count--, route++)
        if (route->layer == to->layer &&
            (route->target == NONE ? layer->targets[to->entry] : route->target) == target)
            best = larger(best, route->weight + arc_weight(layer, route->row, to->entry));
    return best + net->word_bonus;
}

/* ---- Copies of the tree, and the states that lead into them ---- */

static int32_t add_branch(network *net, branch added) {
    if (!RESERVE(net->branches, 1)) return NONE;
    added.first_node = NONE;
    APPEND(net->branches) = added;
    return net->branches.count - 1;
}

static int32_t shared_branch(network *net, table *index, table_key key, branch wanted) {
    int32_t *known = table_value(index, key);
    if (!known) return NONE;
    if (*known == NONE) *known = add_branch(net, wanted);
    return *known;
}

static int32_t copy_for(network *net, dt_route route) {
    int32_t *known = table_value(&net->copy_index, (table_key){route.layer, route.row, route.target});
    if (!known) return NONE;
    if (*known != NONE) return *known;
    if (!RESERVE(net->copies, 1) || !RESERVE(net->roots, DT_MAX_PHONES)) return NONE;

    const dt_layer *layer = &net->language->layers[route.layer];
    tree_copy copy = {route.layer, route.target, net->roots.count, 0};
    int32_t high = layer->row_starts[route.row + 1];
    for (int32_t low = layer->row_starts[route.row], end; low < high; low = end) {
        root added;
        end = end_of_group(layer, low, high, 0, &added.look_ahead);
        added.branch = add_branch(net, (branch){.kind = BRANCH_TREE, .copy = net->copies.count,
                                                .low = low, .high = end,
                                                .left = (uint8_t)net->topology->silence});
        if (added.branch == NONE) return NONE;
        copy.first_phones |= phone_bit(phone_at(layer, layer->arc_entries[low], 0));
        APPEND(net->roots) = added;
    }
    APPEND(net->copies) = copy;
    return *known = net->copies.count - 1;
}

static bool add_way(network *net, dt_route route) {
    int32_t copy = copy_for(net, route);
    if (copy == NONE || !RESERVE(net->ways, 1)) return false;
    APPEND(net->ways) = (way){copy, route.weight};
    return true;
}

static int32_t outlook_for(network *net, int32_t state) {
    int32_t *known = table_value(&net->outlook_index, (table_key){state, 0, 0});
    if (!known) return NONE;
    if (*known != NONE) return *known;

    outlook added = {.state = state, .first_way = net->ways.count};
    int32_t count;
    const dt_route *routes = routes_of(net->language, state, &count, &added.final_weight);
    for (int32_t i = 0; i < count; i++) {
        dt_route route = routes[i];
        route.weight += net->word_bonus;
        if (!add_way(net, route)) return NONE;
    }
    if (!add_way(net, (dt_route){.layer = DT_FILLER_LAYER, .target = state})) return NONE;
    added.n_ways = count + 1;
    if (!RESERVE(net->outlooks, 1)) return NONE;
    APPEND(net->outlooks) = added;
    return *known = net->outlooks.count - 1;
}

int32_t network_start(network *net, int32_t state) {
    int32_t outlook_index = outlook_for(net, state);
    if (outlook_index == NONE || !RESERVE(net->endings, 1)) return NONE;
    APPEND(net->endings) = (ending){.next_phones = UINT64_MAX, .layer = NONE,
                                    .outlook = outlook_index,
                                    .context = (uint8_t)net->topology->silence};
    return net->endings.count - 1;
}

int32_t network_root_branch(network *net, int32_t tree_branch, uint8_t left) {
    if (left == net->topology->silence) return tree_branch;
    return shared_branch(net, &net->root_index, (table_key){tree_branch, left, 0},
                         (branch){.kind = BRANCH_ROOT, .low = tree_branch, .left = left});
}

/* ---- Expanding a branch into nodes ---- */

static void set_senones(node *hmm, const dt_topology *topology, int position, int left, int right) {
    memcpy(hmm->senones, senones_at(topology, position, hmm->phone, left, right),
           sizeof hmm->senones);
}

/* The fan is shared by every copy in which the entry leads to the same state. */
static int32_t fan_branch(network *net, int32_t copy, int32_t entry, int32_t target, uint8_t left) {
    table_key key = {net->copies.at[copy].layer * DT_MAX_PHONES + left, entry, target};
    return shared_branch(net, &net->fan_index, key,
                         (branch){.kind = BRANCH_FAN, .copy = copy, .low = entry, .high = target,
                                  .left = left});
}

static bool expand_tree(network *net, branch parent) {
    tree_copy copy = net->copies.at[parent.copy];
    const dt_layer *layer = &net->language->layers[copy.layer];
    const dt_topology *topology = net->topology;
    int32_t first = net->nodes.count;
    float look_ahead = -INFINITY;
    for (int32_t low = parent.low, end; low < parent.high; low = end) {
        int32_t entry = layer->arc_entries[low];
        node child = {.slot = NONE, .phone = (uint8_t)phone_at(layer, entry, parent.depth)};
        int right = phone_at(layer, entry, parent.depth + 1);
        int last_shared = parent.depth + (right == WORD_OVER || topology->depends_on_right);
        end = end_of_group(layer, low, parent.high, last_shared, &child.gain);
        look_ahead = larger(look_ahead, child.gain);
        if (right == WORD_OVER) {
            int32_t target = copy.target == NONE ? layer->targets[entry] : copy.target;
            child.kind = NODE_WORD;
            set_senones(&child, topology, parent.depth ? DT_LAST : DT_ALONE, parent.left,
                        topology->silence);
            child.next = fan_branch(net, parent.copy, entry, target, parent.left);
        } else {
            child.kind = NODE_INNER;
            set_senones(&child, topology, parent.depth ? DT_INSIDE : DT_FIRST, parent.left, right);
            child.next = add_branch(net, (branch){.kind = BRANCH_TREE, .copy = parent.copy,
                                                  .low = low, .high = end,
                                                  .depth = (uint16_t)(parent.depth + 1),
                                                  .left = topology->contexts[child.phone]});
        }
        if (child.next == NONE || !RESERVE(net->nodes, 1)) return false;
        APPEND(net->nodes) = child;
    }
    for (int32_t i = first; i < net->nodes.count; i++) net->nodes.at[i].gain -= look_ahead;
    return true;
}

/* Repeats the nodes of an expanded tree branch with another left context. */
static bool expand_root(network *net, branch parent) {
    branch model = net->branches.at[parent.low];
    if (!RESERVE(net->nodes, model.n_nodes)) return false;
    const dt_layer *layer = &net->language->layers[net->copies.at[model.copy].layer];
    for (int32_t i = 0; i < model.n_nodes; i++) {
        node child = net->nodes.at[model.first_node + i];
        branch next = net->branches.at[child.next];
        child.slot = NONE;
        if (child.kind == NODE_WORD) {
            child.next = fan_branch(net, model.copy, next.low, next.high, parent.left);
            set_senones(&child, net->topology, DT_ALONE, parent.left, net->topology->silence);
        } else {
            set_senones(&child, net->topology, DT_FIRST, parent.left,
                        phone_at(layer, layer->arc_entries[next.low], 1));
        }
        if (child.next == NONE) return false;
        APPEND(net->nodes) = child;
    }
    return true;
}

/* The best weight of a next word that begins with each phone. */
static void look_past_word(const network *net, const outlook *after, float *by_phone) {
    for (int phone = 0; phone < DT_MAX_PHONES; phone++) by_phone[phone] = -INFINITY;
    by_phone[net->topology->silence] = after->final_weight;
    for (int32_t i = 0; i < after->n_ways; i++) {
        way onward = net->ways.at[after->first_way + i];
        const tree_copy *copy = &net->copies.at[onward.copy];
        int32_t root_index = copy->first_root;
        for (uint64_t phones = copy->first_phones; phones; phones &= phones - 1) {
            float *best = &by_phone[__builtin_ctzll(phones)];
            *best = larger(*best, onward.weight + net->roots.at[root_index++].look_ahead);
        }
    }
}

/* One node for each distinct HMM among the right contexts that can occur. */
static bool expand_fan(network *net, branch parent) {
    const dt_topology *topology = net->topology;
    ending word = {.layer = net->copies.at[parent.copy].layer, .entry = parent.low};
    word.outlook = outlook_for(net, parent.high);
    if (word.outlook == NONE || !RESERVE(net->nodes, DT_MAX_PHONES) ||
        !RESERVE(net->endings, DT_MAX_PHONES))
        return false;
    const dt_layer *layer = &net->language->layers[word.layer];
    int32_t length = layer->phone_starts[word.entry + 1] - layer->phone_starts[word.entry];
    node hmm = {.slot = NONE, .kind = NODE_LAST,
                .phone = (uint8_t)phone_at(layer, word.entry, length - 1)};
    word.context = topology->contexts[hmm.phone];

    float by_phone[DT_MAX_PHONES];
    look_past_word(net, &net->outlooks.at[word.outlook], by_phone);
    node *first = net->nodes.at + net->nodes.count;
    for (int right = 0; right < topology->n_phones; right++) {
        if (by_phone[right] == -INFINITY) continue;
        set_senones(&hmm, topology, length == 1 ? DT_ALONE : DT_LAST, parent.left, right);
        node *same = first, *end = net->nodes.at + net->nodes.count;
        while (same < end && memcmp(same->senones, hmm.senones, sizeof hmm.senones)) same++;
        if (same == end) {
            hmm.gain = -INFINITY;
            hmm.next = net->endings.count;
            APPEND(net->nodes) = hmm;
            APPEND(net->endings) = word;
        }
        same->gain = larger(same->gain, by_phone[right]);
        net->endings.at[same->next].look_ahead = same->gain;
        net->endings.at[same->next].next_phones |= phone_bit(right);
    }
    return true;
}

static void sort_by_gain(node *nodes, int32_t first, int32_t end) {
    for (int32_t i = first + 1; i < end; i++) {
        node moved = nodes[i];
        int32_t place = i;
        for (; place > first && nodes[place - 1].gain < moved.gain; place--)
            nodes[place] = nodes[place - 1];
        nodes[place] = moved;
    }
}

bool network_expand(network *net, int32_t branch_index) {
    branch parent = net->branches.at[branch_index];
    if (parent.first_node != NONE) return true;
    if (parent.kind == BRANCH_ROOT && !network_expand(net, parent.low)) return false;

    int32_t first = net->nodes.count;
    bool expanded = parent.kind == BRANCH_TREE   ? expand_tree(net, parent)
                    : parent.kind == BRANCH_ROOT ? expand_root(net, parent)
                                                 : expand_fan(net, parent);
    if (!expanded) return false;
    sort_by_gain(net->nodes.at, first, net->nodes.count);
    net->branches.at[branch_index].first_node = first;
    net->branches.at[branch_index].n_nodes = net->nodes.count - first;
    return true;
}
